import { coverageFloor, each, lenient, option, retries, severity, strict } from '../settings/option.js';
import type { Tool } from '../settings/tool.js';

const reads = /\.rs$/;
const cargo = (verbs: string): RegExp => new RegExp(`^(cargo|cross)( \\+\\S+)?( hack)? (${verbs})`);

const WARNINGS = [
  option('demands', 'deny -D forbid', { concern: 'strictness' }),
  option('waivers', 'allow -A cap-lints', { concern: 'strictness' }),
  option('arguments', 'rustflags build.rustflags'),
];
const BREADTH = [strict('workspace all'), ...each(strict, 'all-features all-targets', { level: 'review' })];

export const RUST_TOOLS: Tool[] = [
  {
    id: 'cargo test',
    kind: 'test',
    command: cargo('test|nextest run|tarpaulin|llvm-cov( nextest)?'),
    configs: [{ name: /^(Cargo|config|nextest|\.?tarpaulin)\.toml$/ }],
    operands: 'filter',
    options: [
      option('waivers', 'filter skip -E filter-expr profile.*.default-filter'),
      option('selects', 'test bin'),
      option('selects', 'package -p'),
      option('waivers', 'exclude'),
      ...each(lenient, 'lib bins doc no-run list ignored'),
      ...BREADTH,
      ...each(strict, 'lib.test test.test package.autotests', { unset: 1 }),
      ...each(strict, 'lib.doctest lib.harness test.harness', { unset: 1, level: 'review' }),
      option('waivers', 'test.required-features workspace.exclude workspace.default-members', { level: 'review' }),
      option('waivers', 'target.**.runner', { concern: 'outcome', only: /\b(true|echo)$/ }),
      retries('retries profile.*.retries'),
      coverageFloor('fail-under fail-under-lines *.fail-under'),
    ],
  },
  {
    id: 'clippy',
    kind: 'lint',
    command: cargo('clippy'),
    configs: [
      { name: /^Cargo\.toml$/, section: /^(workspace\/)?(?=lints\/)/ },
      { name: /^config\.toml$/, section: /^build\// },
    ],
    reads,
    env: { RUSTFLAGS: 'rustflags' },
    options: [
      ...WARNINGS,
      ...BREADTH,
      strict('lints.workspace'),
      severity('lints.*.* lints.*.*.level', { unset: 0.5 }),
    ],
  },
  {
    id: 'cargo check',
    kind: 'build',
    command: cargo('check|build'),
    env: { RUSTFLAGS: 'rustflags' },
    options: WARNINGS,
  },
];
