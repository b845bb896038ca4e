goal: Move the shipping rule into a module of its own
acceptance:
  - id: moved
    observe: src/shipping.js exports the rule
verify:
  - id: moved
    file: src/shipping.js
    expect: { contains: export function shipping }
changes:
  # Tests may be reorganised, but each must still pass as it was.
  behaviour: unchanged
  only: [src/**, test/**]
