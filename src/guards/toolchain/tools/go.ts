import { ceiling, coverageFloor, graded, lenient, option, strict } from '../settings/option.js';
import type { Tool } from '../settings/tool.js';

const reads = /\.go$/;
const LAYOUT = 'gci|gofmt|gofumpt|goimports|golines|whitespace|wsl|lll|godot';
const RETIRED = 'golint|interfacer|maligned|deadcode|varcheck|structcheck|scopelint|exportloopref|ifshort|tenv';
const beyondLayout = { only: new RegExp(`^(?!(${LAYOUT}|${RETIRED})$)`) };
const packages = option('includes', 'packages');

/** A package is one folder without those below it. */
const toGlob = (pattern: string): string => (pattern.endsWith('...') ? `${pattern.slice(0, -3)}**` : `${pattern}/*.go`);

export const GO_TOOLS: Tool[] = [
  {
    id: 'go test',
    kind: 'test',
    command: /^(go test|gotestsum|ginkgo)/,
    reads,
    toGlob,
    operands: 'packages',
    env: { GOFLAGS: 'flags' },
    options: [
      packages,
      option('arguments', 'flags'),
      option('waivers', 'run skip list focus'),
      ceiling('count', { rank: (count) => Number(count !== '0'), unset: 1 }),
      lenient('short'),
      lenient('-c -n'),
      option('waivers', 'exec', { concern: 'outcome' }),
      lenient('update', { concern: 'outcome' }),
      option('demands', 'tags'),
      strict('race', { concern: 'strictness' }),
      graded('vet', 'off', 1, { concern: 'strictness' }),
    ],
  },
  {
    id: 'go vet',
    kind: 'lint',
    command: /^(go vet|staticcheck)/,
    reads,
    toGlob,
    operands: 'packages',
    options: [packages],
  },
  {
    id: 'golangci',
    kind: 'lint',
    command: /^golangci-lint run/,
    configs: [{ name: /^\.golangci\.(ya?ml|toml|json)$/ }],
    reads,
    options: [
      option('demands', 'linters.enable enable -E', beyondLayout),
      option('waivers', 'linters.disable disable -D', beyondLayout),
      option('waivers', 'issues.exclude issues.exclude-rules.linters linters.exclusions.rules.linters', beyondLayout),
      option('waivers', '**.gosec.excludes **.errcheck.exclude-functions **.disabled-checks', { level: 'review' }),
      option('excludes', '**.skip-dirs **.skip-files **.exclude-dirs **.exclude-files linters.exclusions.paths', {
        regex: true,
      }),
      lenient('linters.disable-all', { level: 'review' }),
      graded('linters.default', 'none fast standard all', 2, { level: 'review' }),
      strict('linters.enable-all'),
      strict('run.tests tests', { unset: 1, level: 'review' }),
      graded('run.issues-exit-code issues-exit-code', '0', 1, { concern: 'outcome' }),
      lenient('issues.new new', { level: 'review' }),
      option('parent', 'version'),
    ],
  },
  {
    id: 'go-test-coverage',
    kind: 'coverage',
    configs: [{ name: /^\.testcoverage\.ya?ml$/ }],
    reads,
    options: [coverageFloor('threshold.*'), option('excludes', 'exclude.paths', { regex: true })],
  },
  { id: 'go build', kind: 'build', command: /^go build/, options: [] },
];
