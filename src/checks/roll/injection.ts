// How listeners get into a check's runners: through its environment alone.
import { existsSync } from 'node:fs';
import { delimiter } from 'node:path';
import { assetPath } from '../../system/assets.js';
import { ROLL_FOLDER } from './protocol.js';

/** Under its permission model Node may not read the listener, and would refuse to start. */
const CONFINED = /--(?:experimental-)?(?:permission|policy)\b/;

export function withListeners(env: NodeJS.ProcessEnv, folder: string, script: string): NodeJS.ProcessEnv {
  const preload = assetPath('roll/preload.cjs');
  if (!existsSync(preload)) return env;
  const option = `--require "${preload.replaceAll(/["\\]/g, '\\$&')}"`;
  const python = assetPath('roll/python');
  const confined = CONFINED.test(`${script} ${env.NODE_OPTIONS}`);
  return {
    ...env,
    [ROLL_FOLDER]: folder,
    ...(confined ? {} : { NODE_OPTIONS: [option, env.NODE_OPTIONS].filter(Boolean).join(' ') }),
    PYTHONPATH: [python, env.PYTHONPATH].filter(Boolean).join(delimiter),
  };
}
