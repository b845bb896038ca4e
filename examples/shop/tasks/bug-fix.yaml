goal: An order of exactly 50.00 is charged for shipping, and should not be
acceptance:
  - id: regression
    observe: A new test shows the bug without the fix, and passes with it
verify:
  # The agent writes this test. donewhen runs it on the old code, where it must fail.
  - id: regression
    run: node --test test/threshold.test.js
    fails_before: true
changes:
  frozen: [test/**]
