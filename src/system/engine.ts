// V8's defaults suit a server. Most of our runs end before its optimisers have earned back their cost.

/** Optimising the parser's code doubles the time of a run over a few files. */
export const PLAIN_WASM = '--no-wasm-dynamic-tiering --no-wasm-tier-up --wasm-lazy-validation';

/** Later versions have no such flag, and would say so on standard error. */
const patience = (budget: number): string =>
  process.versions.v8.startsWith('11.3.') ? ` --interrupt-budget=${budget}` : '';

/** A pattern is compiled once, not twice, and a function is optimised only when it is very busy. */
export const SHORT_RUN = `${PLAIN_WASM} --no-regexp-tier-up${patience(1_000_000)}`;

/** Undoes all of the above. V8 refuses bytecode, ours and Node's own, while any flag differs from its default. */
export const DEFAULTS = `--wasm-tier-up --wasm-dynamic-tiering --no-wasm-lazy-validation --regexp-tier-up${patience(67_584)}`;
