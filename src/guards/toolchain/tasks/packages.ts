import { at, entriesOf, stringsOf, textAt } from '../formats/data.js';
import { parseJson } from '../formats/parse.js';
import { callsByName, flagValue, operands, type TaskCall, type TaskRunner } from './task.js';

const FOLDER = /^(--prefix|--cwd|--dir|-C)$/;
const VALUED = /^(--prefix|--cwd|--dir|-C|--filter|-F|--workspace|-w|--loglevel)$/;
const BUILT_IN = /^(i|install|ci|add|exec|dlx|x|audit|publish|pack|config|cache|link|version|view|ls|set|why|store)$/;

function packageManagerCall(program: string, args: readonly string[]): TaskCall[] {
  const [verb = '', next = ''] = operands(args, VALUED);
  const explicit = /^run(-script)?$/.test(verb);
  const implicit = program === 'npm' ? /^(t|test)$/.test(verb) : program !== 'bun' || verb !== 'test';
  if (!explicit && (!implicit || !verb || BUILT_IN.test(verb))) return [];
  const name = explicit ? next : verb;
  const rest = args.slice(args.indexOf(name) + 1);
  const passed =
    program === 'npm' && !rest.includes('--') ? operands(rest, VALUED) : rest.slice(rest.indexOf('--') + 1);
  // In a workspace the name means each package's script, not the one here.
  if (args.some((arg) => /^(-r|--recursive|--filter|-F|-w|--workspaces?|-ws)(=|$)/.test(arg))) return [];
  return [{ name: name === 't' ? 'test' : name, args: passed, folder: flagValue(args, FOLDER) }];
}

export const packageScripts: TaskRunner = {
  files: ['package.json'],
  async read(text) {
    const scripts = at(await parseJson(text), 'scripts');
    return entriesOf(scripts).map(([name, script]) => {
      const hook = (when: string): string[] => (textAt(scripts, when + name) ? [`npm run ${when}${name}`] : []);
      return { name, steps: [...hook('pre'), ...stringsOf(script), ...hook('post')].map((script) => ({ script })) };
    });
  },
  calls([program = '', ...args]) {
    if (/^(npm|pnpm|yarn|bun)$/.test(program)) return packageManagerCall(program, args);
    if (program === 'node' && args[0] === '--run') return callsByName(args.slice(1, 2));
    return /^(npm-run-all2?|run-[sp]|nub)$/.test(program) ? callsByName(operands(args, /^--max-parallel$/)) : [];
  },
};

export const denoTasks: TaskRunner = {
  files: ['deno.json', 'deno.jsonc'],
  read: async (text) =>
    entriesOf(at(await parseJson(text), 'tasks')).map(([name, task]) => ({
      name,
      steps: [{ script: textAt(task) ?? textAt(task, 'command') ?? '' }],
    })),
  calls: ([program, verb, name = '', ...args]) => (program === 'deno' && verb === 'task' ? [{ name, args }] : []),
};

export const composerScripts: TaskRunner = {
  files: ['composer.json'],
  read: async (text) =>
    entriesOf(at(await parseJson(text), 'scripts')).map(([name, scripts]) => ({
      name,
      steps: stringsOf(scripts).map((script) => ({
        script: script.replace(/^@(php|composer)\b/, '$1').replace(/^@/, 'composer '),
      })),
    })),
  calls([program, ...args]) {
    const [name] = operands(args, /^-d$/).filter((word) => !/^run(-script)?$/.test(word));
    if (program !== 'composer' || !name) return [];
    return [{ name, args: args.slice(args.indexOf(name) + 1).filter((arg) => arg !== '--') }];
  },
};
