import { at, entriesOf, isRecord, listOf, stringsOf, textAt } from '../formats/data.js';
import { bracketed, quotedStrings, withoutComments } from '../formats/lines.js';
import { parseIni, parseToml } from '../formats/parse.js';
import { quoteWords } from '../shell/tokens.js';
import { callsByName, flagValue, operands, type Step, type Task, type TaskRunner } from './task.js';

/** tox's and hatch's `{posargs:default}` becomes its default, and any other substitution an unknown value. */
function commandStep(command: string): Step {
  const script = command
    .replace(/^[\w!,{}-]+:\s+/, '')
    .replace(/\{(?:pos)?args(?::([^{}]*))?\}|\[\]/g, '$1')
    .replace(/\{env_?python\}/g, 'python')
    .replace(/\{(toxinidir|tox_root)\}/g, '.')
    .replace(/\{[^{}]*\}/g, '$$SUBSTITUTED');
  return { script: script.replace(/^-\s*/, ''), tolerated: script.startsWith('-') };
}

function toxEnvironment(name: string, table: unknown): Task {
  const commands = at(table, 'commands');
  const lines = Array.isArray(commands)
    ? commands.map((words) => quoteWords(stringsOf(listOf(words).flatMap((word) => at(word, 'default') ?? word))))
    : (textAt(commands) ?? '').replaceAll('\\\n', ' ').split('\n');
  const ignored = /^true$/i.test(textAt(table, 'ignore_outcome') ?? '');
  const steps = lines.map((line) => commandStep(line.replace(/'(\{[^']*\})'/g, '$1')));
  return { name, steps: steps.map((step) => ({ ...step, tolerated: ignored || step.tolerated })) };
}

async function toxEnvironments(text: string, path: string): Promise<Task[]> {
  if (path.endsWith('.ini')) {
    const sections = Object.entries(parseIni(text)).filter(([name]) => name.startsWith('testenv'));
    return sections.map(([name, table]) => toxEnvironment(name.slice('testenv:'.length), table));
  }
  const data = await parseToml(text);
  const root = path.endsWith('tox.toml') ? data : at(data, 'tool', 'tox');
  const named = entriesOf(at(root, 'env')).map(([name, table]) => toxEnvironment(name, table));
  return root ? [toxEnvironment('', at(root, 'env_run_base')), ...named] : [];
}

export const tox: TaskRunner = {
  files: ['tox.ini', 'tox.toml', 'pyproject.toml'],
  read: toxEnvironments,
  calls([program, ...args]) {
    if (program !== 'tox') return [];
    const names = flagValue(args, /^-e$/)?.split(',') ?? [];
    const extra = args.includes('--') ? args.slice(args.indexOf('--') + 1) : [];
    return callsByName(
      names.map((name) => (/^(py|\d|\$)/.test(name) ? '' : name)),
      { args: extra },
    );
  },
};

export const nox: TaskRunner = {
  files: ['noxfile.py'],
  read: (text) =>
    withoutComments(text, 'hash')
      .split(/^def /m)
      .slice(1)
      .map((body) => {
        const skipped = body.search(/^ {4}(session\.skip\(|return\b)/m);
        const calls = [...body.slice(0, skipped < 0 ? undefined : skipped).matchAll(/session\.run\(/g)];
        const steps = calls.map((call) => {
          const [args = '', ...keywords] = bracketed(body, call.index + call[0].length - 1).split(/,\s*(?=\w+=)/);
          const tolerated = keywords.some((keyword) => /^success_codes=.*(\b1\b|range)/s.test(keyword));
          return { script: quoteWords(quotedStrings(args)), tolerated };
        });
        return { name: /^\w*/.exec(body)?.[0] ?? '', steps };
      }),
  calls([program, ...args]) {
    return program === 'nox' ? [{ name: flagValue(args, /^(-s|-e|--sessions?)$/)?.replace(/-\d.*/, '') ?? '*' }] : [];
  },
};

/** Poe, PDM, Hatch and taskipy. */
export const pyprojectScripts: TaskRunner = {
  files: ['pyproject.toml'],
  async read(text) {
    const tool = at(await parseToml(text), 'tool');
    const hatch = entriesOf(at(tool, 'hatch', 'envs')).map(([, environment]) => at(environment, 'scripts'));
    const tasks = [
      at(tool, 'poe', 'tasks'),
      at(tool, 'pdm', 'scripts'),
      at(tool, 'taskipy', 'tasks'),
      ...hatch,
    ].flatMap(entriesOf);
    const names = new Set(tasks.map(([name]) => name));
    return tasks.map(([name, task]) => {
      const keys = isRecord(task) ? ['cmd', 'shell', 'sequence', 'composite'] : [];
      const commands = stringsOf([
        task,
        ...keys.map((key) => (key === 'cmd' ? stringsOf(at(task, key)).join(' ') : at(task, key))),
      ]);
      return { name, steps: commands.map((one) => commandStep(names.has(one) && one !== name ? `poe ${one}` : one)) };
    });
  },
  calls([program = '', ...args]) {
    const [first, second] = operands(args, /^-[Ce]$/);
    const name = program === 'poe' ? first : /^(pdm|hatch)$/.test(program) && first === 'run' ? second : undefined;
    return name ? [{ name: name.replace(/.*:/, '') }] : [];
  },
};
