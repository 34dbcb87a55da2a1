- id: wicked-testing-gate
  name: wicked-testing gate
  description: Refuses a commit unless every scenario is proven on this code.
  entry: wicked-testing gate
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push]
