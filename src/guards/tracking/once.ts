import type { GuardContext } from '../rule.js';

/** An analysis that several rules share is made once a run. */
export function oncePerRun<T>(analyse: (context: GuardContext) => T): (context: GuardContext) => T {
  const made = new WeakMap<GuardContext, T>();
  return (context) => {
    if (!made.has(context)) made.set(context, analyse(context));
    return made.get(context) as T;
  };
}
