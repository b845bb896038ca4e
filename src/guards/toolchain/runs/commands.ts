import { holdsTests, nameOf } from '../paths.js';
import type { CheckKind, Tool } from '../settings/tool.js';
import { operands } from '../tasks/task.js';
import { TOOLS } from '../tools/index.js';

const WRAPPER =
  /^(npx|pnpx|bunx|uvx|env|cross-env|time|exec|sudo|nice|nohup|timeout|xvfb-run|dotenvx?( run)?|corepack|(npm|pnpm|yarn|bundle|composer) (exec|dlx|x)|(uv|poetry|pipenv|pdm|hatch|pipx|rye) run|(conda|pixi|devbox) run|ruby -S|go tool|go run(?= \w+\.\w+\/)|coverage run|nyc|c8|pnpm|yarn|bun|php|(python[\d.]*|py)(?=( -[^m]\S*( dev| error)?)* (-m|manage\.py|setup\.py)))( |$)/;
const WRAPPER_VALUED =
  /^(--(with|from|group|extra|python|package|project|directory|source|reporter|lines|branches|functions|statements|include|exclude|omit|rcfile|env-file|filter|dir|cwd)|-[XWderCF])$/;
const TRIVIAL =
  /^(echo|printf|:|test|read|sleep|export|unset|mkdir|touch|cat|tee|ls|pwd|chmod|date|tail|head|rm|cp|mv|rimraf|kill|command|which|dirname|(node|python\d?|ruby) (-[ecp]|--check|--eval)|(npm|pnpm|yarn|bun|pip3?|uv|poetry|bundle|composer|gem|go|cargo|apt(-get)?|brew) (pip )?(i|ci|install|sync|add|update|mod))( |$)| (--version|--help)$/;

const KIND_NAMES: [CheckKind, RegExp][] = [
  ['types', /^(types?|typecheck|typing|tsc|mypy)$/],
  ['lint', /^(\w*lint|clippy|vet|style|standard|rubocop)$/],
  ['test', /^(\w*tests?|specs?|unit|integration|e2e|smoke|acceptance|jest|mocha)$/],
  ['coverage', /^(cov|cover|coverage)$/],
  ['check', /^(checks?|verify|validate|ci|qa|gate|precommit|commit|push|prepush|assert|audit)$/],
];
const CASUAL =
  /^(watch|fix|update|debug|dev|ui|open|headed|write|format|fmt|bless|changed|staged|quick|fast|one|single|only|html|report|clean|setup|install|gen|generate|bench|serve|start)$/;

const wordsOfName = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/);

/** A task that people run by hand for their own convenience, and that decides nothing. */
export function isCasual(name: string): boolean {
  const words = wordsOfName(name);
  return words.some((word) => CASUAL.test(word)) && !words.includes('check');
}

/** What a task or a script checks, going by its name alone. */
export function kindOfName(name: string): CheckKind | undefined {
  const words = wordsOfName(name);
  return isCasual(name) ? undefined : KIND_NAMES.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0];
}

export function kindOfFile(path: string): CheckKind | undefined {
  return holdsTests(path) || /(^|\/)tests?\//.test(path) ? 'test' : kindOfName(nameOf(path));
}

/** A program's name without the folder that a package manager put it in. */
export function withPlainProgram([program = '', ...args]: readonly string[]): string[] {
  return [nameOf(program).replace(/\.(cmd|bat|exe|phar)$|(?<=.)@.*/, ''), ...args];
}

/** The command that a launcher such as npx, `uv run` or `python -m` starts. */
export function unwrapped(words: readonly string[]): string[] | undefined {
  if (/^(docker(-compose)?|podman|nix|mise|doppler|retry)$/.test(words[0] ?? '')) {
    // Their own arguments are too many to know, so the command starts at the first program that is known.
    const known = words.findIndex(
      (word, index) => index > 0 && (/^(p?npm|yarn|make|bundle|python3?)$/.test(word) || identify(words.slice(index))),
    );
    return known < 0 ? undefined : words.slice(known);
  }
  const installed = words.findIndex((word) => /^(\.\/)?node_modules\//.test(word));
  const binary =
    words[0] === 'node' ? words[installed]?.replace(/.*node_modules\/(\.bin\/|@[^/]+\/)?|\/.*/g, '') : undefined;
  if (binary && !words.includes('--test')) return [binary, ...words.slice(installed + 1)];
  const wrapper = WRAPPER.exec(withPlainProgram(words).join(' '))?.[1];
  if (!wrapper) return undefined;
  const rest = words.slice(wrapper.split(' ').length);
  const start = rest.findIndex(
    (word, index) => !/^-|^\w+=|^\d+[smh]?$/.test(word) && !WRAPPER_VALUED.test(rest[index - 1] ?? ''),
  );
  return start < 0 ? undefined : rest.slice(start);
}

/** A command that cannot be a check, nor stand in for one. */
export function isTrivial(words: readonly string[]): boolean {
  return TRIVIAL.test(withPlainProgram(words).join(' '));
}

export function identify(words: readonly string[]): { tool: Tool; args: string[] } | undefined {
  const text = withPlainProgram(words).join(' ');
  if (isTrivial(words) || / --(codspeed|benchmark-only)| -bench[ =]/.test(text)) return undefined;
  for (const tool of TOOLS) {
    const start = tool.command?.exec(text)?.[0];
    if (start && /^( |$)/.test(text.slice(start.length))) return { tool, args: words.slice(start.split(' ').length) };
  }
  return undefined;
}

/** The project file that a command starts, directly or through an interpreter. */
export function startedFile([program = '', ...args]: readonly string[]): string | undefined {
  if (
    !/^((ba|z|da)?sh|source|\.|node|tsx|ts-node|zx|bun|deno|python[\d.]*|ruby|php|perl|pwsh)$/.test(nameOf(program))
  ) {
    return program.includes('/') ? program : undefined;
  }
  if (args[0] === '-m') return `${args[1]?.replaceAll('.', '/')}.py`;
  return operands(args, /^(-[ro]|-\w+o|--(require|import|loader))$/).find((word) => word !== 'run');
}

export function isShellScript(path: string, text: string): boolean {
  return /\.(ba|z)?sh$|(^|\/)\.husky\//.test(path) || /^#!.*\b(ba|z|da)?sh\b/.test(text);
}
