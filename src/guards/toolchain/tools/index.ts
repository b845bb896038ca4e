import { ceiling, coverageFloor, lenient, option } from '../settings/option.js';
import type { Tool } from '../settings/tool.js';
import { DOTNET_TOOLS } from './dotnet.js';
import { GO_TOOLS } from './go.js';
import { JAVASCRIPT_TOOLS } from './javascript.js';
import { JVM_TOOLS } from './jvm.js';
import { PHP_TOOLS } from './php.js';
import { PYTHON_TOOLS } from './python.js';
import { RUBY_TOOLS } from './ruby.js';
import { RUST_TOOLS } from './rust.js';

const GENERAL_TOOLS: Tool[] = [
  {
    id: 'formatter',
    kind: 'format',
    command:
      /^(prettier|black|isort|ruff format|(cargo|deno) fmt|dotnet format|php-cs-fixer|pint)(?=.* (--check|--diff|-c|--verify-no-changes|--dry-run|--test))/,
    options: [],
  },
  {
    id: 'pre-commit',
    kind: 'lint',
    command: /^(pre-commit|prek) run/,
    configs: [{ name: /^\.pre-commit-config\.yaml$/ }],
    reads: /\.(py|[jt]sx?|go|rs|rb)$/,
    env: { SKIP: 'skip' },
    options: [
      option('demands', 'repos.hooks.id', { level: 'review', only: /mypy|pyright|test|ruff|flake8|lint|clippy|tsc/ }),
      option('excludes', 'exclude repos.hooks.exclude', { level: 'review', regex: true }),
      option('waivers', 'skip', { level: 'review' }),
    ],
  },
  {
    id: 'codecov',
    kind: 'coverage',
    configs: [{ name: /^\.?codecov\.ya?ml$/ }],
    reads: /\.(py|[jt]sx?|go|rs|rb|java|cs|php)$/,
    options: [
      coverageFloor('coverage.status.project.*.target'),
      coverageFloor('coverage.status.patch.*.target'),
      ceiling('coverage.status.**.threshold', { unset: 0, level: 'review' }),
      lenient('coverage.status.**.informational'),
      option('excludes', 'ignore'),
    ],
  },
  { id: 'shellcheck', kind: 'lint', command: /^shellcheck/, options: [option('waivers', 'exclude -e')] },
  {
    id: 'other tests',
    kind: 'test',
    command: /^(ctest|bats|(swift|mix|dart|flutter|bazel|zig build) test)/,
    options: [],
  },
];

export const TOOLS: readonly Tool[] = [
  ...JAVASCRIPT_TOOLS,
  ...PYTHON_TOOLS,
  ...GO_TOOLS,
  ...RUST_TOOLS,
  ...JVM_TOOLS,
  ...RUBY_TOOLS,
  ...DOTNET_TOOLS,
  ...PHP_TOOLS,
  ...GENERAL_TOOLS,
];
