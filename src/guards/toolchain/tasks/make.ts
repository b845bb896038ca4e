import { at, entriesOf, listOf, textAt } from '../formats/data.js';
import { bracketed } from '../formats/lines.js';
import { parseYaml } from '../formats/parse.js';
import { shellFlags } from '../shell/machine.js';
import { quoteWords } from '../shell/tokens.js';
import { callsByName, flagValue, operands, type Step, type Task, type TaskRunner } from './task.js';

interface Recipe {
  needs: string[];
  lines: string[];
}

const MAX_EXPANDED = 100_000;

function interpolate(text: string, reference: RegExp, variables: Map<string, string>): string {
  let expanded = text;
  for (let depth = 0; depth < 5 && expanded.length < MAX_EXPANDED; depth++) {
    expanded = expanded.replace(reference, (_, name: string) => variables.get(name) ?? `$${name}`);
  }
  return expanded;
}

/** `foreach` stands for its body and `shell` for a substitution; what any other function gives is unknown. */
function withoutFunctions(line: string): string {
  const call = /(?<!\$)\$\(([a-z-]+) /.exec(line);
  if (!call) return line;
  const inside = bracketed(line, call.index + 1);
  const args = inside.slice(call[0].length - 2);
  const known =
    call[1] === 'foreach' ? args.replace(/^[^,]*,[^,]*,/, '') : call[1] === 'shell' ? `$$(${args})` : '$COMPUTED';
  return line.slice(0, call.index) + withoutFunctions(known + line.slice(call.index + inside.length + 3));
}

function recipeSteps(runner: string, { needs, lines }: Recipe, oneShell: boolean): Step[] {
  const own = (oneShell ? [lines.join('\n')] : lines).map((line) => ({
    script: line.replace(/^[ \t@+-]+/gm, ''),
    tolerated: /^[\s@+]*-/.test(line),
  }));
  return [...needs.map((need) => ({ script: quoteWords([runner, need]) })), ...own];
}

function withDefault(tasks: Task[], runner: string, name = tasks[0]?.name): Task[] {
  return name ? [...tasks, { name: '', implicit: true, steps: [{ script: quoteWords([runner, name]) }] }] : tasks;
}

/** Recipe lines under a condition that has no other branch, as the shell would say it. */
function withShellConditions(text: string): string {
  return text.replace(/^if(n?)(?:def|eq)\b.*\n((?:\t.*\n)+)endif/gm, (_, negated: string, lines: string) =>
    lines.replace(/^(\t[@+-]*)(.*)/gm, `$1if [ -${negated ? 'z' : 'n'} "$$$$OPTION" ]; then $2; fi`),
  );
}

function readMakefile(text: string, _path: string, overrides: Record<string, string> = {}): Task[] {
  const variables = new Map([['MAKE', 'make']]);
  const expand = (line: string): string => interpolate(line, /(?<!\$)\$[({](\w+)[)}]/g, variables);
  const recipes = new Map<string, Recipe>();
  const conditional = /^else\b/m.test(text);
  let open: Recipe[] = [];
  let replaces = false;
  for (const line of withShellConditions(text.replace(/\\\n\s*/g, ' '))
    .replace(/^define [\s\S]*?^endef/gm, '')
    .split('\n')) {
    const bare = line.replace(/#.*/, '');
    const [, variable, append, value = ''] = /^ *(?:export |override )?([\w.]+)\s*(\+?)[:?!]*=\s*(.*)/.exec(bare) ?? [];
    const [, targets, needs = '', inline] = /^([^\s:=][^:=]*)::?([^;=]*)(?:;(.*))?$/.exec(bare) ?? [];
    if (line.startsWith('\t')) {
      // A later recipe for a target replaces the earlier one.
      for (const recipe of open) recipe.lines = [...(replaces ? [] : recipe.lines), line];
      replaces = false;
    } else if (variable) variables.set(variable, `${(append && variables.get(variable)) || ''} ${value}`.trim());
    else if (targets) {
      replaces = !bare.includes('::') && !conditional;
      open = (expand(targets).match(/\S+/g) ?? []).map((name) => {
        const recipe = recipes.get(name) ?? { needs: [], lines: [] };
        recipe.needs.push(...(expand(needs).match(/[^\s|]+/g) ?? []));
        if (inline) recipe.lines.push(inline);
        recipes.set(name, recipe);
        return recipe;
      });
    }
  }
  for (const [name, value] of Object.entries(overrides)) variables.set(name, value);
  const options = shellFlags(`${variables.get('SHELL')} ${variables.get('.SHELLFLAGS')}`.split(' '));
  const ignoredAll = /(^|\s)(-i|--ignore-errors)\b/.test(variables.get('MAKEFLAGS') ?? '');
  const ignored = ignoredAll ? [] : recipes.get('.IGNORE')?.needs;
  const tasks = [...recipes]
    .filter(([name]) => !name.startsWith('.'))
    .map(([name, { needs, lines }]) => {
      const expanded = lines.map((line) => withoutFunctions(expand(line)).replaceAll('$$', '$'));
      const steps = recipeSteps(
        'make',
        { needs: needs.filter((need) => recipes.has(need)), lines: expanded },
        recipes.has('.ONESHELL'),
      );
      const tolerant = ignored?.length === 0 || ignored?.includes(name);
      return {
        name,
        yieldsToFile: needs.length === 0 && !recipes.get('.PHONY')?.needs.includes(name),
        steps: steps.map((step) => ({ ...options, ...step, tolerated: tolerant || step.tolerated })),
      };
    });
  return withDefault(tasks, 'make', variables.get('.DEFAULT_GOAL'));
}

export const make: TaskRunner = {
  files: ['GNUmakefile', 'makefile', 'Makefile'],
  read: readMakefile,
  calls([program, ...args]) {
    if (program !== 'make' && program !== 'gmake') return [];
    const names = operands(args, /^-[Cf]$/).filter((word) => !/=|^\d+$/.test(word));
    const tolerated = args.some((arg) => /^(-[in]|--ignore-errors|--dry-run)$/.test(arg));
    const overrides = Object.fromEntries(
      args.flatMap((arg) => (/^\w+=[^$]*$/.test(arg) ? [arg.split(/=(.*)/s, 2)] : [])),
    );
    return callsByName(names, { folder: flagValue(args, /^(-C|--directory)$/), tolerated, overrides });
  },
};

export const just: TaskRunner = {
  files: ['justfile', 'Justfile', '.justfile'],
  read(text) {
    const assignments = [...text.matchAll(/^(?:export )?([\w-]+)\s*:=\s*["'](.*)["']/gm)];
    const variables = new Map(assignments.map(([, name = '', value = '']) => [name, value]));
    const recipes = text.replace(/\\\n\s*/g, ' ').matchAll(/^@?([\w-]+)[^:\n]*:(?!=)(.*)((?:\n(?:[ \t].*)?)*)/gm);
    const tasks = [...recipes].map(([, name = '', needs = '', body = '']) => {
      const lines = interpolate(body, /\{\{\s*([\w-]+)\s*\}\}/g, variables)
        .trim()
        .split('\n');
      const recipe = { needs: needs.replace(/#.*|"[^"]*"/g, '').match(/[\w-]+/g) ?? [], lines };
      return { name, steps: recipeSteps('just', recipe, body.trimStart().startsWith('#!')) };
    });
    return withDefault(tasks, 'just');
  },
  calls: ([program, ...args]) => (program === 'just' ? callsByName(operands(args, /^-[fd]$/)) : []),
};

export const taskfile: TaskRunner = {
  files: ['Taskfile.yml', 'Taskfile.yaml'],
  read: async (text) =>
    entriesOf(at(await parseYaml(text), 'tasks')).map(([name, task]) => {
      const needs = listOf(at(task, 'deps')).map((need) => ({ task: textAt(need, 'task') ?? need }));
      const steps = [...needs, ...listOf(at(task, 'cmds') ?? at(task, 'cmd') ?? task)].map((command) => ({
        script: textAt(command) ?? textAt(command, 'cmd') ?? `task ${textAt(command, 'task') ?? '--list'}`,
        tolerated: [command, task].some((owner) => at(owner, 'ignore_error') === true),
      }));
      return { name, steps };
    }),
  calls: ([program, ...args]) => (program === 'task' ? operands(args, /^-[td]$/).map((name) => ({ name })) : []),
};
