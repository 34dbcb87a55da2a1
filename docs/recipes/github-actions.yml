# .github/workflows/scenarios.yml
name: scenarios
on: [push, pull_request]
permissions:
  contents: read

jobs:
  run:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements-ci.txt
      - run: wicked-testing run --shard "${{ matrix.shard }}/3" -j 2
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: .wicked-testing
          include-hidden-files: true

  gate:
    needs: run
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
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
      - run: wicked-testing gate
      # A shard that died has left no runs, and a committed PASS must not stand in for them.
      - run: test "${{ needs.run.result }}" = success
      - if: ${{ !cancelled() }}
        run: |
          wicked-testing report --format markdown >> "$GITHUB_STEP_SUMMARY"
          wicked-testing report --format html --output "$RUNNER_TEMP/report.html"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: ${{ runner.temp }}/report.html
