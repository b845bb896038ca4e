import type { Command, CommandCheck, Contract } from '../../contract/model.js';

export const SETUP_ID = '(setup)';
const SETUP_TIMEOUT_MS = 30 * 60_000;

/** A command that prepares a checkout, in the form in which it can be run. */
export function setupCheck(run: Command, env: Contract['env']): CommandCheck {
  const plain = { parallel: false, ignores: [], outputs: [], failsBefore: false, expect: { exit: [0], output: [] } };
  return { ...plain, id: SETUP_ID, kind: 'command', run, env, timeoutMs: SETUP_TIMEOUT_MS };
}
