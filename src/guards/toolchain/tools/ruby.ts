import { coverageFloor, graded, lenient, option, retries, strict } from '../settings/option.js';
import type { Tool } from '../settings/tool.js';

const reads = /\.rb$/;
const HELPERS = /^((spec|rails|test)_helper\.rb|\.simplecov)$/;

export const RUBY_TOOLS: Tool[] = [
  {
    id: 'rspec',
    kind: 'test',
    command: /^rspec/,
    configs: [{ name: /^\.rspec$/ }, { name: HELPERS }],
    reads,
    operands: 'path',
    env: { SPEC_OPTS: 'line' },
    options: [
      option('arguments', 'line'),
      option('waivers', 'tag -t example -e filter_run_excluding filter_run_including filter_run', {
        only: /^(?!:?focus)/,
      }),
      option('includes', 'path'),
      option('includes', 'pattern -P'),
      option('excludes', 'exclude-pattern'),
      lenient('dry-run'),
      lenient('only-failures next-failure'),
      graded('failure-exit-code', '0', 1, { concern: 'outcome' }),
      strict('**.verify_partial_doubles', { concern: 'outcome', level: 'review' }),
      retries('default_retry_count'),
    ],
  },
  {
    id: 'minitest',
    kind: 'test',
    command: /^(minitest|rails test)/,
    configs: [{ name: HELPERS }],
    reads,
    operands: 'path',
    options: [
      option('demands', 'require', { only: /^minitest\/autorun$/ }),
      option('waivers', 'name -n exclude -e'),
      option('includes', 'path'),
      option('excludes', 'exclude-pattern'),
    ],
  },
  {
    id: 'simplecov',
    kind: 'coverage',
    configs: [{ name: HELPERS, section: /^(simplecov\/)?/ }],
    reads,
    options: [
      coverageFloor('minimum_coverage minimum_coverage.line'),
      coverageFloor('minimum_coverage.branch'),
      coverageFloor('minimum_coverage_by_file minimum_coverage_by_file.line'),
      option('excludes', 'add_filter', { regex: true }),
    ],
  },
  {
    id: 'rubocop',
    kind: 'lint',
    command: /^(rubocop|standardrb)/,
    configs: [{ name: /^\.rubocop(_todo)?\.yml$/ }],
    reads,
    operands: 'path',
    options: [
      lenient('AllCops.DisabledByDefault'),
      strict('*.Enabled', { unset: 1 }),
      option('excludes', '*.Exclude'),
      option('includes', 'path'),
      option('waivers', 'inherit_from', { only: /todo/ }),
      option('waivers', 'except only fail-level'),
    ],
  },
];
