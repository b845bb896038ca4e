goal: A coupon takes a percentage off the goods
acceptance:
  - id: coupon
    observe: With 10% off, goods of 20.00 cost 18.00 plus shipping
verify:
  # The command holds the expected value, so the agent has no test to bend.
  - id: coupon
    run:
      - node
      - --input-type=module
      - --eval
      - |
        import { total } from './src/cart.js';
        console.log(total([{ cents: 1000, quantity: 2 }], { percentOff: 10 }));
    expect: stdout equals "2299"
    fails_before: true
changes:
  only: [src/**, test/**]
anti_goals: [A coupon makes shipping cheaper]
out_of_scope: [More than one coupon]
