# .gitlab-ci.yml
stages: [run, gate]

default:
  image: python:3.12
  before_script:
    - pip install -r requirements-ci.txt

run:
  stage: run
  parallel: 3
  script:
    - wicked-testing run --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" -j 2
  after_script:
    - mkdir -p shards && cp -R .wicked-testing "shards/$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shards]

gate:
  stage: gate
  when: always
  script:
    # Out of the checkout: a new file in it would make every proof stale.
    - taken=$(mktemp -d) && mv shards/* "$taken" && rmdir shards
    - wicked-testing merge "$taken"/*
    - wicked-testing gate
  after_script:
    - wicked-testing report --format junit --output junit.xml
    - wicked-testing report --format html --output report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
