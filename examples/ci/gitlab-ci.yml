# Add to .gitlab-ci.yml. Set the CI/CD variable DONEWHEN_REPOSITORY to the git URL of your copy of donewhen,
# and DONEWHEN_REF to a tag or branch of it.
donewhen:
  image: node:22
  variables:
    GIT_DEPTH: 0
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - git clone --depth 1 --branch "$DONEWHEN_REF" "$DONEWHEN_REPOSITORY" /tmp/donewhen
    - (cd /tmp/donewhen && npm ci --ignore-scripts && npm run build)
    - export PATH="/tmp/donewhen/dist/bin:$PATH"
  script:
    - donewhen.cjs verify --output donewhen-report/ --junit-output donewhen-report/junit.xml ${DONEWHEN_APPROVE:+--approve "$DONEWHEN_APPROVE"}
  artifacts:
    when: always
    paths: [donewhen-report/]
    reports:
      junit: donewhen-report/junit.xml
