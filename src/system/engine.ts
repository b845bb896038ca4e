// V8's defaults suit a server. Most of our runs end before its optimisers have earned back their cost.

/** Optimising the parser's code doubles the time of a run over a few files. */
export const PLAIN_WASM = '--no-wasm-dynamic-tiering --no-wasm-tier-up --wasm-lazy-validation';

/** For flags that were measured there alone. A version that lacks one would say so on standard error. */
const inNode20 = (flags: string): string => (process.versions.v8.startsWith('11.3.') ? flags : '');

/**
 * Only a very busy function is optimised, and garbage is not collected ahead of need. These are switched back and forth,
 * so none may change how existing code runs: with --regexp-tier-up, a pattern compiled under one setting crashes V8 under the other.
 */
export const SHORT_RUN = `${PLAIN_WASM}${inNode20(' --interrupt-budget=1000000 --no-incremental-marking-task')}`;

/** Undoes all of the above. V8 refuses bytecode, ours and Node's own, while any flag differs from its default. */
export const DEFAULTS = `--wasm-tier-up --wasm-dynamic-tiering --no-wasm-lazy-validation${inNode20(' --interrupt-budget=67584 --incremental-marking-task')}`;
