import { type Invocation, Machine } from '../../guards/toolchain/shell/machine.js';
import { parseShell, type Shell } from '../../guards/toolchain/shell/syntax.js';
import { type Aim, aimOf } from './purposes.js';
import { remembering } from './remembering.js';

/** One program of a command line. */
export interface Step extends Aim, Pick<Invocation, 'folder' | 'writes'> {
  /** As it was typed, with its launcher. */
  text: string;
  /** Whether the whole line fails when it does. */
  enforced: boolean;
  /** What the line echoes only if this step passes, and only if it fails. */
  tells?: { passed: string[]; failed: string[] };
}

interface Walk {
  invocations: Invocation[];
  status: number;
}

const MAX_COMMAND_LENGTH = 200_000;
const MAX_WORD = 1000;
const MAX_STEPS = 80;
const PLAIN = /^(?!\w+=|cd |time )[\w @%+=:,./*-]+$/;
const WINDOWS_PATH = /(?<=^|\s)(?:\.|[A-Za-z]:)\\[\w.\\-]+/g;
/** Programs that show or pass on text, and so are never the check. */
export const VIEWER =
  /^(echo|printf|cat|head|tail|tee|less|more|nl|bat|ls|pwd|wc|sort|uniq|cut|tr|sleep|source|\.|:|date|clear|type|Get-Content)$/;

const withSlashes = (path: string): string => path.replaceAll('\\', '/');

export const echoed = (steps: readonly Pick<Step, 'words'>[]): string[] =>
  steps
    .filter(({ words }) => words[0] === 'echo' || words[0] === 'printf')
    .flatMap(({ words }) =>
      words
        .slice(1)
        .join(' ')
        .replace(/^-[en]+ /, '')
        .split(/\\n|\n/),
    )
    .map((line) => line.trim())
    .filter(Boolean);

/** Runs a script on paper, with every program passing but one. */
function walk(script: Shell, failing?: string): Walk {
  const invocations: Invocation[] = [];
  const run = (invocation: Invocation): number => {
    invocations.push(invocation);
    return Number(failing !== undefined && invocation.words.join(' ') === failing);
  };
  const status = new Machine({ run, decide: (_, usual) => usual }, {}).runScript(script);
  return { invocations, status };
}

function stepOf({ words: whole, folder, writes }: Omit<Invocation, 'env'>): Step {
  // A long word is a document or a script, in which patterns meant for names would take long.
  const words = whole.map((word) => word.slice(0, MAX_WORD));
  const aim: Aim = VIEWER.test(words[0] ?? '') ? { words, purposes: [] } : aimOf(words);
  const { purposes, implies, part } = aim;
  return { words: aim.words, purposes, implies, part, text: whole.join(' '), folder, writes, enforced: true };
}

function scriptSteps(command: string): Step[] | undefined {
  const nested = /^(?:\S*\/)?(?:ba|z)?sh -l?c (?:'([^']*)'|"([^"\\]*)")$/.exec(command);
  // Errors that are thrown away hide no result, and would be taken for the output's redirection.
  const script = parseShell((nested?.[1] ?? nested?.[2] ?? command).replaceAll(/ 2> ?(\/dev\/null|\$null|nul)\b/g, ''));
  const passing = walk(script);
  if (passing.invocations.length > MAX_STEPS) return undefined;
  const steps = passing.invocations.map(stepOf);
  const said = echoed(steps);
  for (const step of steps) {
    if (VIEWER.test(step.words[0] ?? '')) continue;
    const failing = walk(script, step.text);
    const saidInstead = echoed(failing.invocations);
    step.enforced = failing.status !== 0 && passing.status === 0;
    step.tells = {
      passed: said.filter((line) => !saidInstead.includes(line)),
      failed: saidInstead.filter((line) => !said.includes(line)),
    };
  }
  return steps;
}

/** The programs that a command line starts, in order. Undefined if it is past following. */
export const stepsOf = remembering((command): Step[] | undefined => {
  if (command.length > MAX_COMMAND_LENGTH) return undefined;
  if (PLAIN.test(command)) return [stepOf({ words: command.trim().split(/ +/), folder: '.', writes: [] })];
  try {
    return scriptSteps(command.replaceAll(WINDOWS_PATH, withSlashes));
  } catch {
    // Another shell's syntax, or a construct left open.
    return undefined;
  }
});
