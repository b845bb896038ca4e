// `node --test` counts a file that declares no test as one passing test, whatever the reason.
import { readFileSync } from 'node:fs';
import { basename, relative } from 'node:path';

const TEST_NAME = /(?:^|[._-])(?:test|spec)[._-]/;
const SUPPORT = /(?:^|[\\/._-])_*(?:fixtures?|helpers?|support|utils?|setup|mocks?|common)_*[\\/._-]/;
const EXPORTS = /^export\b|\bmodule\.exports\b|^exports\./m;

/** Whether `process.exit` is on the stack, called by the code under test and not by a test or its tools. */
function isExitFromSource(file: string): boolean {
  const frames = new Error().stack?.split('\n') ?? [];
  const exit = frames.findIndex((frame) => /\bprocess\.exit\b/.test(frame));
  const caller = (frames[exit + 1] ?? '').replace(process.cwd(), '');
  return exit >= 0 && !caller.includes(basename(file)) && !/node:|node_modules|test|spec/.test(caller);
}

/** For the moment of its exit: a plain script that checks something is a test, and a helper or an emptied file is not. */
export function kindOfScript(file: string): 'test' | 'helper' | 'nothing' {
  const source = readFileSync(file, 'utf8');
  if (isExitFromSource(file)) return 'nothing';
  const isSupport = EXPORTS.test(source) || SUPPORT.test(relative(process.cwd(), file));
  if (isSupport && !TEST_NAME.test(basename(file))) return 'helper';
  const code = source.replace(/^[ \t]*(?:\/\/.*|\/\*[\s\S]*?\*\/)/gm, '');
  return code.includes('(') && !source.includes('node:test') ? 'test' : 'nothing';
}
