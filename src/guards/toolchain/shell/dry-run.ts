import { type Invocation, Machine, type ShellOptions, shellFlags } from './machine.js';
import { parseShell } from './syntax.js';

/** How surely a command runs: on every successful run, unless something opts out, or only when something opts in. */
export const REACH = { never: 0, rarely: 1, usually: 2, always: 3 };

export interface ScriptCommand extends Invocation {
  reach: number;
  /** Whether the script fails when this command does. */
  enforced(): boolean;
}

const MAX_PATHS = 48;
const MAX_WALKED = 5000;
const PROBE = /^(command|which|type|hash|grep|git|pgrep|getopts)$/;

interface Path {
  /** The questions that get the unusual answer. */
  flipped: string[];
  asked: Set<string>;
  commands: Map<string, Invocation>;
  status: number;
}

const keyOf = ({ folder, words }: Invocation): string => `${folder}\0${words.join(' ')}`;

const programOf = ({ words }: Invocation): string => words[0] ?? '';

/**
 * Every command that a script can reach, tests included. Whether one is enforced is found by running the script again,
 * on paper, with that command failing, so every way to lose or to keep a status is covered by the same code.
 */
export function dryRun(text: string, options: ShellOptions = {}): ScriptCommand[] {
  const script = parseShell(text);
  const settings = { ...options, ...shellFlags(/^#!(.*)/.exec(text)?.[1]?.split(' ') ?? []) };

  const walk = (flipped: string[], failing?: string): Path => {
    const path: Path = { flipped, asked: new Set(), commands: new Map(), status: 0 };
    const ask = (invocation: Invocation, usual: boolean): boolean => {
      const key = keyOf(invocation);
      path.asked.add(key);
      path.commands.set(key, invocation);
      return usual !== (flipped.includes(key) !== (key === failing));
    };
    const run = (invocation: Invocation, asCondition: boolean): number => {
      if (asCondition && PROBE.test(programOf(invocation))) return Number(!ask(invocation, true));
      path.commands.set(keyOf(invocation), invocation);
      return Number(keyOf(invocation) === failing);
    };
    const decide = (question: string[], usual: boolean): boolean =>
      ask({ words: ['test', ...question], env: {}, folder: '.', writes: [] }, usual);
    path.status = new Machine({ run, decide }, settings).runScript(script);
    return path;
  };

  const paths = [walk([])];
  const affordable = Math.min(MAX_PATHS, MAX_WALKED / (paths[0]?.commands.size || 1));
  const tried = new Set<string>();
  for (const { flipped, asked } of paths) {
    for (const question of asked) {
      const next = [...new Set([...flipped, question])].sort();
      if (paths.length >= affordable) break;
      if (!tried.has(next.join('\n'))) paths.push(walk(next));
      tried.add(next.join('\n'));
    }
  }

  // An argument such as --help is the caller's own wish, not a way round the script.
  const passing = paths.filter(
    ({ status, flipped }) => status === 0 && !flipped.some((question) => /\$\{?[\d#@*]/.test(question)),
  );
  const found = new Map<string, ScriptCommand>();
  // Only a run that passes can show whether a failure would have changed that.
  for (const path of paths.toSorted((a, b) => Number(a.status !== 0) - Number(b.status !== 0))) {
    // The same program with other arguments, in another branch, stands in for a command.
    const standIns = passing.map(({ commands }) => ({
      commands,
      programs: new Set([...commands].flatMap(([key, other]) => (path.commands.has(key) ? [] : programOf(other)))),
    }));
    for (const [key, invocation] of path.commands) {
      if (found.has(key)) continue;
      const everywhere = standIns.every(
        ({ commands, programs }) => commands.has(key) || programs.has(programOf(invocation)),
      );
      const optional = path.flipped.length > 0 && paths[0]?.status === 0;
      let enforced: boolean | undefined;
      found.set(key, {
        ...invocation,
        reach: everywhere && passing.length > 0 ? REACH.always : optional ? REACH.rarely : REACH.usually,
        enforced: () => (enforced ??= walk(path.flipped, key).status !== 0 || path.status !== 0),
      });
    }
  }
  return [...found.values()];
}
