# .gitlab-ci.yml
prove:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0 # The base must be there.
  # For shards, add `parallel: 3`. Each job then answers for its own part.
  script:
    - pip install -r requirements-ci.txt
    - wicked-testing prove --fresh --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --shard "${CI_NODE_INDEX:-1}/${CI_NODE_TOTAL:-1}"
  after_script:
    - wicked-testing report --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --tests --output junit.xml
    - wicked-testing report --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --output report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
