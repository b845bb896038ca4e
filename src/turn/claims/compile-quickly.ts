import { setFlagsFromString } from 'node:v8';

/**
 * Runs `work` without V8's optimising of regular expressions the first time, when most of them are compiled.
 * For patterns like ours that optimising takes 70 ms, which a hook that reads one message never earns back.
 */
export function compilingQuickly<A extends unknown[], T>(work: (...args: A) => T): (...args: A) => T {
  let first = true;
  return (...args) => {
    if (!first) return work(...args);
    first = false;
    setFlagsFromString('--no-regexp-optimization --no-regexp-peephole-optimization');
    try {
      return work(...args);
    } finally {
      // A chunk that loads while a flag differs from its default loses its bytecode cache.
      setFlagsFromString('--regexp-optimization --regexp-peephole-optimization');
    }
  };
}
