# .github/workflows/prove.yml
name: prove
on: [pull_request]
permissions:
  contents: read

jobs:
  prove:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The base must be there.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements-ci.txt
      - run: wicked-testing prove --fresh --base "origin/$GITHUB_BASE_REF"
      - if: ${{ !cancelled() }}
        run: |
          wicked-testing report --base "origin/$GITHUB_BASE_REF" --format markdown >> "$GITHUB_STEP_SUMMARY"
          wicked-testing report --base "origin/$GITHUB_BASE_REF" --output "$RUNNER_TEMP/report.html"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: ${{ runner.temp }}/report.html
