# .github/workflows/prove.yml, for a project with several slow suites or many scenarios
name: prove
on: [pull_request]
permissions:
  contents: read

jobs:
  prove:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The base must be there.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements-ci.txt
      - run: wicked-testing prove --fresh --base "origin/$GITHUB_BASE_REF" --shard "${{ matrix.shard }}/3"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: .wicked-testing
          include-hidden-files: true

  gate:
    needs: prove
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements-ci.txt
      # Outside the checkout: a new file in it would make every proof stale.
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
      - run: wicked-testing merge "$RUNNER_TEMP"/shards/*
      - run: wicked-testing gate --base "origin/$GITHUB_BASE_REF"
      # A shard that died has left no runs, and a committed PASS must not stand in for them.
      - run: test "${{ needs.prove.result }}" = success
      - if: ${{ !cancelled() }}
        run: |
          wicked-testing report --base "origin/$GITHUB_BASE_REF" --format markdown >> "$GITHUB_STEP_SUMMARY"
          wicked-testing report --base "origin/$GITHUB_BASE_REF" --output "$RUNNER_TEMP/report.html"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: ${{ runner.temp }}/report.html
