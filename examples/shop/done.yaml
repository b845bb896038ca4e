# What holds for all work in this project. Each file in tasks/ adds to it.
verify:
  - id: tests
    run: npm test
refuse_to_claim:
  - claim: tests pass
    requires: "check: tests"
