import { nameOf } from '../../guards/toolchain/paths.js';
import {
  identify,
  kindOfFile,
  kindOfName,
  startedFile,
  unwrapped,
  withPlainProgram,
} from '../../guards/toolchain/runs/commands.js';
import type { CheckKind } from '../../guards/toolchain/settings/tool.js';
import { operands } from '../../guards/toolchain/tasks/task.js';
import type { Purpose, Run } from './model.js';
import { partOf } from './selection.js';

export interface Aim extends Pick<Run, 'purposes' | 'implies' | 'part'> {
  /** The program and its arguments, without launchers such as npx. */
  words: string[];
}

const PURPOSES: Partial<Record<CheckKind, Purpose>> = {
  test: 'tests',
  types: 'types',
  lint: 'lint',
  build: 'build',
  check: 'general',
};
const TASK_RUNNER =
  /^(npm|pnpm|yarn|bun|g?make|just|task|rake|turbo|nx|lerna|composer|mise|poe|nox|invoke|mage|deno|ng)$/;
const TASK_VALUED = /^(-[CFfjw]|--(prefix|filter|workspace|cwd|dir|directory|scope|projects?)|workspace)$/;
const WORKSPACE = /^(-F|--(filter|workspace|scope)|workspace)(=|$)/;
const BUILDER =
  /^((vite|next|nuxt|astro|gatsby|parcel|docker|docker compose|swift|zig|bazel|flutter|hugo|mkdocs|uv|poetry|react-scripts|wasm-pack) build|webpack|rollup|esbuild|tsup|tsdown|ninja|msbuild|xcodebuild|cmake --build|mix compile|gcc|g\+\+|clang|javac|rustc|build|compileall|py_compile)( |$)/;
const DEPLOYER =
  /^(\S+( \S+){0,3} deploy|vercel(?! (ls|list|logs|env|inspect|whoami|dev|link|pull|build))|kubectl (apply|rollout)|helm (upgrade|install)|(terraform|tofu) apply|(pulumi|railway) up|(cargo|poetry|uv|wrangler) publish|twine upload|docker push|gh release create|git push (heroku|dokku))( |$)/;
const NO_CHECK = /^(git|[ef]?grep|rg|sed|awk|find|mkdir|rm|mv|cp|touch|chmod|jq|diff|which)$/;
const LAUNCHER = /^(npx|bunx|uvx|timeout|env|nyc|c8|coverage)$/;
const COMPILED = /^(cargo|go|dotnet|maven|gradle|jvm|sbt|clippy)\b/;
const RUNS_NOTHING =
  /^(--(version|help|dry-run|collect-only|co|listTests|list|list-tests|no-run|showConfig|init)|-(list|DskipTests|Dmaven\.test\.skip)(=.*)?)$/;
/** Words in a task's name that say how it runs, not which tests. */
const MANNER =
  /^(tests?|specs?|run|all|ci|cov|cover|coverage|once|full|verbose|jest|mocha|vitest|pytest|sh|bash|[cm]?js|ts|py|)$/i;

export function namedPurpose(name: string): Purpose | undefined {
  if (/^(deploy|publish|release)\b/i.test(name)) return 'deploy';
  if (/^(build|compile|bundle|all)\b(?!.*\b(watch|docs?)\b)/i.test(name)) return 'build';
  const kind = kindOfName(name.replace(/\b(fix|fast|quick|one|single|only|changed)\b/, ''));
  return kind === 'coverage' ? 'tests' : kind && PURPOSES[kind];
}

function suiteIn(name: string): string[] {
  return name.split(/[^a-z\d]+/i).every((word) => MANNER.test(word)) ? [] : [name];
}

function taskAim(words: string[]): Aim | undefined {
  const [program = '', ...args] = words;
  if (!TASK_RUNNER.test(program)) return undefined;
  const named = operands(args, TASK_VALUED).filter(
    (word) => !/^(run|run-script|run-many|task|workspace|\w+=.*)$/.test(word),
  );
  const [first = /make$/.test(program) ? 'all' : ''] = named;
  const tasks = /^(g?make|turbo|rake)$/.test(program) && named.length > 1 ? named : [first === 't' ? 'test' : first];
  const purposes =
    /^(ci|audit)$/.test(first) && args[0] === first && program === 'npm'
      ? []
      : tasks.flatMap((task) => namedPurpose(task) ?? []);
  if (purposes.length === 0 || (/^(pnpm|yarn|bun)$/.test(program) && identify(args.slice(args.indexOf(first)))))
    return undefined;
  const passedOn = args.slice(args.indexOf(first) + 1).filter((word) => word !== '--' && !tasks.includes(word));
  const workspaces = args.flatMap((arg, index) =>
    WORKSPACE.test(arg) ? (arg.split('=')[1] ?? args[index + 1] ?? []) : [],
  );
  const suites = tasks.filter((task) => namedPurpose(task) === 'tests').flatMap(suiteIn);
  return { words, purposes, part: [...suites, ...workspaces, ...partOf(passedOn)] };
}

function toolAim(words: string[]): Aim | undefined {
  const { tool, args = [] } = identify(words) ?? {};
  const purpose = tool && PURPOSES[tool.kind];
  if (!tool || !purpose) return undefined;
  const builds = /^(maven|gradle)$/.test(tool.id) && args.some((arg) => /^(build|package|install|verify)$/.test(arg));
  const skipsTests = /-DskipTests|maven\.test\.skip|-x test\b/.test(args.join(' '));
  if (builds) return { words, purposes: skipsTests ? ['build'] : ['tests', 'build'], implies: ['types'] };
  const implies: Aim['implies'] = COMPILED.test(tool.id)
    ? ['build', 'types']
    : tool.id === 'typescript'
      ? ['build']
      : undefined;
  return { words, purposes: [purpose], implies, part: partOf(args, tool.id) };
}

function otherAim(words: string[]): Aim {
  const text = withPlainProgram(words).slice(0, 6).join(' ');
  if (/^(curl|wget|https?|xh|fetch|Invoke-WebRequest|iwr) /i.test(text)) return { words, purposes: ['request'] };
  if (/^donewhen(\.cjs)?( (check|verify|-)|$)/.test(text)) return { words, purposes: ['verdict'] };
  if (/^(tox|nox|(hatch|rye|xcodebuild|stack|cabal|lein) test)( |$)/.test(text)) return { words, purposes: ['tests'] };
  if (BUILDER.test(text)) return { words, purposes: ['build'], implies: /^next/.test(text) ? ['types'] : undefined };
  if (DEPLOYER.test(text)) return { words, purposes: ['deploy'] };
  const inline =
    words.some((word) => /^(-[ce]|--eval|-)$/.test(word)) && /^(node|python|ruby|php|bun|deno|tsx)/.test(text);
  const file = inline ? undefined : startedFile(words);
  if (!file)
    return { words, purposes: inline || /^(go|cargo|dotnet|npm) (run|start)|^java /.test(text) ? ['program'] : [] };
  const kind = kindOfFile(file);
  const purpose = kind === 'test' ? 'tests' : namedPurpose(nameOf(file));
  const part = purpose === 'tests' && suiteIn(nameOf(file)).length > 0 ? [file] : [];
  return { words, purposes: purpose ? [purpose, 'program'] : ['program'], part };
}

/** What a program is run for, going by its name and arguments. */
export function aimOf(words: string[]): Aim {
  const [program = ''] = words;
  if (NO_CHECK.test(program) && words[1] !== 'push') return { words, purposes: [] };
  const known = LAUNCHER.test(program) ? undefined : (toolAim(words) ?? taskAim(withPlainProgram(words)));
  const inner = known ? undefined : unwrapped(words);
  if (inner) return aimOf(inner);
  const aim = known ?? otherAim(words);
  const onlyPrints = /^(g?make|just)$/.test(program) && words.includes('-n');
  const idle = onlyPrints || (aim.words.some((word) => RUNS_NOTHING.test(word)) && aim.purposes.join() !== 'build');
  return idle ? { words, purposes: [] } : aim;
}
