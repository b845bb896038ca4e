// What HTTP and browser checks share.
import { VARIABLE, variablesIn } from '../contract/check-defaults.js';
import type { AppCheck } from '../contract/model.js';
import type { CheckContext } from './context.js';
import { environmentFor } from './environment.js';
import { type Outcome, unverified } from './result.js';

/** Puts the value of each `${NAME}` in its place, or says which is not set. A literal check has none. */
export function expandVariables(texts: readonly string[], check: AppCheck, context: CheckContext): string[] | Outcome {
  if (check.literal) return [...texts];
  const env = environmentFor(check, context);
  const unset = texts.flatMap(variablesIn).find((name) => !env[name]);
  if (unset)
    return unverified('missing-variable', `${unset} is not set; verify passes on only what "inherit_env" lists`);
  return texts.map((text) => text.replaceAll(VARIABLE, (_, name) => env[name] ?? ''));
}

/** How an app is tied to the snapshot without its naming a commit, if it is. */
export function bindingWithoutMarker({ serve, bind }: AppCheck): 'served' | 'waived' | undefined {
  return serve ? 'served' : bind ? undefined : 'waived';
}

export function unbound(commit: string | undefined, flaw: string): Outcome {
  const cause = commit ? flaw : 'a running app cannot be tied to uncommitted work; commit it, or add "serve"';
  return unverified('unbound', cause);
}

/** An app that donewhen started is the agent's to mend; any other is the person's. */
export function noAnswer({ serve }: AppCheck, cause: string): Outcome {
  return unverified(serve ? 'no-answer' : 'unreachable', `no answer: ${cause}`);
}
