import {
  ceiling,
  coverageFloor,
  each,
  lenient,
  type Option,
  option,
  retries,
  severity,
  strict,
} from '../settings/option.js';
import type { Tool } from '../settings/tool.js';

const reads = /\.([cm]?[jt]sx?|vue|svelte)$/;
const inPackage = (key: string) => ({ name: /^package\.json$/, section: new RegExp(`^${key}/`) });
const outcome = { concern: 'outcome' } as const;
const coverage = { concern: 'coverage' } as const;

const RUNNER: Option[] = [
  option('waivers', 'testNamePattern -t grep -g fgrep grepInvert match test-name-pattern test-skip-pattern filter'),
  option('selects', 'project selectProjects', { level: 'review' }),
  // A run that is split in shards has a second one, which then stands for the whole.
  option('waivers', 'shard', { only: /^1\/(?!1$)/ }),
  option('waivers', 'ignoreProjects', { level: 'review' }),
  option('waivers', 'config -c', { level: 'review', only: /^(?!(\.\/)?(\w+\.config|\.mocharc)\.\w+$)/ }),
  option('waivers', 'moduleNameMapper.**.* alias.**.*', {
    ...outcome,
    level: 'review',
    only: /^(?!.*(style|file|css|svg|image|asset)).*(mock|stub|fake)/i,
  }),
  ...each(lenient, 'onlyChanged changed lastCommit findRelatedTests onlyFailures last-failed test-only invert'),
  option('waivers', 'changedSince'),
  lenient('listTests list showConfig dry-run'),
  lenient('passWithNoTests', outcome),
  lenient('updateSnapshot -u update update-snapshots test-update-snapshots', outcome),
  ...each(lenient, 'dangerouslyIgnoreUnhandledErrors pass-on-failing-test-suite ignoreSnapshots', outcome),
  lenient('allowOnly', { ...outcome, level: 'review' }),
  ...each(strict, 'forbidOnly forbid-pending fail-zero check-leaks expect.requireAssertions', {
    ...outcome,
    level: 'review',
  }),
  strict('failWithoutAssertions', { ...outcome, unset: 1 }),
  ceiling('testFailureExitCode', { ...outcome, rank: (code) => Number(code !== '0'), unset: 1 }),
  retries('retry retries'),
  option('parent', 'extends preset'),
];

const METRICS = (prefix: string): Option[] =>
  ['lines', 'branches', 'functions', 'statements'].map((metric) => coverageFloor(prefix.replaceAll('#', metric)));

const everything = (name: string): Option => ({
  ...coverageFloor(name),
  bare: true,
  rank: (on) => (on === 'true' ? 100 : 0),
});

const jest: Tool = {
  id: 'jest',
  kind: 'test',
  command: /^(jest|(react-scripts|craco) test)/,
  configs: [{ name: /^jest\.([\w-]+\.)?config\.([\w-]+\.)?([cm]?[jt]s|json)$/ }, inPackage('jest')],
  reads,
  operands: 'testPathPattern',
  options: [
    ...RUNNER,
    option('excludes', 'testPathIgnorePatterns modulePathIgnorePatterns **.testPathIgnorePatterns', { regex: true }),
    option('includes', 'testPathPattern testPathPatterns', { regex: true }),
    option('includes', 'testMatch testRegex projects.testMatch', { regex: true }),
    option('includes', 'roots'),
    strict('**.diagnostics', { concern: 'strictness', unset: 1 }),
    option('waivers', 'testResultsProcessor testRunner testSequencer', { ...outcome, level: 'review' }),
    ...METRICS('coverageThreshold.global.# coverageThreshold.#'),
    option('waivers', 'coverageThreshold', coverage),
    strict('collectCoverage coverage', coverage),
    option('includes', 'collectCoverageFrom', coverage),
    option('excludes', 'coveragePathIgnorePatterns', { ...coverage, regex: true }),
  ],
};

const vitest: Tool = {
  id: 'vitest',
  kind: 'test',
  command: /^vitest( run)?/,
  configs: [
    {
      name: /^vite(st)?\.([\w-]+\.)?config\.([\w-]+\.)?[cm]?[jt]s$/,
      section: /^test\/(projects\/test\/)?|^resolve\/(?=alias)/,
    },
  ],
  reads,
  operands: 'path',
  options: [
    ...RUNNER,
    option('excludes', 'exclude'),
    option('includes', 'include'),
    option('includes', 'dir'),
    option('includes', 'path', { regex: true }),
    option('includes', 'projects workspace', { only: /^[^$]/, level: 'review' }),
    ...METRICS('coverage.thresholds.# coverage.#'),
    everything('coverage.thresholds.100'),
    strict('coverage.thresholds.perFile', coverage),
    strict('coverage coverage.enabled', coverage),
    option('includes', 'coverage.include', coverage),
    option('excludes', 'coverage.exclude', coverage),
    strict('typecheck typecheck.enabled', { concern: 'strictness' }),
    lenient('typecheck.ignoreSourceErrors', { concern: 'strictness' }),
  ],
};

const plainRunner = (id: string, command: RegExp, configs: Tool['configs'] = [], more: Option[] = []): Tool => ({
  id,
  kind: 'test',
  command,
  configs,
  reads,
  operands: 'spec',
  options: [
    ...more,
    ...RUNNER,
    option('includes', 'spec files specPattern e2e.specPattern spec_files testMatch'),
    option('excludes', 'ignore exclude testIgnore excludeSpecPattern e2e.excludeSpecPattern'),
  ],
});

const nodeTest = plainRunner(
  'node:test',
  /^(node|tsx)(?=( \S+)* --test( |$))/,
  [],
  [
    ...METRICS('test-coverage-#'),
    strict('experimental-test-coverage', coverage),
    option('excludes', 'test-coverage-exclude', coverage),
  ],
);

const playwright = plainRunner(
  'playwright',
  /^playwright test/,
  [{ name: /^playwright\.([\w-]+\.)?config\.[cm]?[jt]s$/ }],
  [
    option('includes', 'testDir'),
    option('waivers', 'projects.grepInvert'),
    option('includes', 'testMatch spec', { regex: true }),
    option('excludes', 'testIgnore projects.testIgnore', { regex: true }),
    option('demands', 'projects.name', { level: 'review' }),
    ceiling('expect.*.maxDiffPixels expect.*.maxDiffPixelRatio', { ...outcome, unset: 0, level: 'review' }),
  ],
);

const istanbul: Tool = {
  id: 'nyc',
  mentions: ['nyc', 'c8'],
  kind: 'coverage',
  command: /^(nyc|c8)/,
  configs: [{ name: /^(\.(nyc|c8)rc(\.\w+)?|nyc\.config\.c?js)$/ }, inPackage('(nyc|c8)')],
  reads,
  options: [
    ...METRICS('#'),
    everything('100'),
    ...each(strict, 'check-coverage all per-file'),
    option('includes', 'include -n'),
    option('excludes', 'exclude -x'),
    option('parent', 'extends'),
  ],
};

const typescript: Tool = {
  id: 'typescript',
  kind: 'types',
  command: /^(tsc|tsgo|vue-tsc)/,
  configs: [{ name: /^[tj]sconfig(\.[\w.-]+)?\.json$/, section: /^(compileroptions\/)?/ }],
  reads: /(?<!\.d)\.([cm]?tsx?|vue)$/,
  operands: 'include',
  options: [
    ...each(
      strict,
      `noImplicitAny strictNullChecks strictFunctionTypes strictBindCallApply strictPropertyInitialization
      noImplicitThis useUnknownInCatchVariables`,
      { impliedBy: /^-*strict true$/i },
    ),
    ...each(
      strict,
      `strict noUnusedLocals noUnusedParameters noImplicitReturns noFallthroughCasesInSwitch checkJs
      noUncheckedIndexedAccess exactOptionalPropertyTypes noImplicitOverride noPropertyAccessFromIndexSignature`,
    ),
    strict('noEmitOnError', { level: 'review' }),
    ...each(
      lenient,
      `noCheck allowUnreachableCode allowUnusedLabels suppressImplicitAnyIndexErrors noStrictGenericChecks
      suppressExcessPropertyErrors listFilesOnly showConfig`,
    ),
    lenient('skipLibCheck', { level: 'review' }),
    option('includes', 'include files'),
    option('excludes', 'exclude'),
    option('waivers', 'project -p', { level: 'review', only: /tsconfig\.[\w-]+\./ }),
    option('parent', 'extends references.path'),
  ],
};

const eslint: Tool = {
  id: 'eslint',
  kind: 'lint',
  command: /^(eslint|oxlint|next lint|xo|standard)/,
  configs: [
    { name: /^(\.(es|ox)lintrc(\.\w+)?|eslint\.config\.[cm]?[jt]s|\.eslintignore)$/, section: /^(overrides\/)?/ },
    inPackage('eslintconfig(/overrides)?'),
  ],
  reads,
  operands: 'path',
  options: [
    severity('rules.*'),
    option('waivers', 'rules.*.*IgnorePattern', { only: /^\^?\.[*+]?\$?$/ }),
    option('waivers', 'rule', { only: /\b(off|0)\b/ }),
    ceiling('max-warnings'),
    lenient('quiet', { level: 'review' }),
    lenient('no-eslintrc no-config-lookup', { level: 'review' }),
    option('includes', 'path'),
    option('excludes', 'ignores ignorePatterns ignore-pattern line'),
    option('demands', 'extends item', { minor: /^(?!.*(recommended|strict))/i }),
  ],
};

const biome: Tool = {
  id: 'biome',
  kind: 'lint',
  command: /^biome (check|lint|ci)/,
  configs: [{ name: /^biome\.jsonc?$/, section: /^(overrides\/)?/ }],
  reads,
  operands: 'path',
  options: [
    ...each(strict, 'linter.enabled linter.rules.recommended', { unset: 1 }),
    severity('linter.rules.*.* linter.rules.*.*.level linter.rules.*'),
    strict('error-on-warnings'),
    option('waivers', 'skip only'),
    option('includes', 'path'),
    option('includes', 'files.includes files.include linter.includes'),
    option('excludes', 'files.ignore linter.ignore'),
  ],
};

const next: Tool = {
  id: 'next',
  kind: 'build',
  configs: [{ name: /^next\.config\.[cm]?[jt]s$/ }],
  options: each(lenient, 'typescript.ignoreBuildErrors eslint.ignoreDuringBuilds'),
};

export const JAVASCRIPT_TOOLS: Tool[] = [
  jest,
  vitest,
  nodeTest,
  playwright,
  plainRunner(
    'mocha',
    /^_?mocha/,
    [{ name: /^(\.mocharc(\.\w+)?|mocha\.opts)$/ }, inPackage('mocha')],
    [
      option('waivers', 'fgrep -f'),
      lenient('invert -i'),
      option('parent', 'ui -u'),
      strict('recursive', { impliedBy: /\*\*/ }),
      option('arguments', 'line'),
    ],
  ),
  plainRunner('ava', /^ava/, [{ name: /^ava\.config\.[cm]?js$/ }, inPackage('ava')], [option('waivers', 'match -m')]),
  plainRunner('cypress', /^cypress run/, [{ name: /^cypress\.config\.[cm]?[jt]s$/ }]),
  plainRunner('javascript tests', /^(tap|tape|uvu|jasmine|borp|karma start|(bun|deno|ng) test)/),
  istanbul,
  typescript,
  eslint,
  biome,
  next,
  {
    id: 'npm',
    kind: 'test',
    configs: [{ name: /^\.npmrc$/ }],
    options: [option('waivers', 'script-shell', { ...outcome, only: /\b(true|echo)$/ })],
  },
  {
    id: 'svelte-check',
    kind: 'types',
    command: /^(svelte-check|tsd|tstyche|attw|flow check|(deno|astro) check)/,
    options: [],
  },
  { id: 'stylelint', kind: 'lint', command: /^(stylelint|knip|publint|deno lint)/, options: [ceiling('max-warnings')] },
];
