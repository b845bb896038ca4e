import { coverageFloor, each, floor, graded, lenient, option, retries, severity, strict } from '../settings/option.js';
import type { ConfigFile, Tool } from '../settings/tool.js';

const reads = /\.py$/;
const SHARED = /^(pyproject\.toml|setup\.cfg|tox\.ini)$/;
const outcome = { concern: 'outcome' } as const;
const doubtful = { concern: 'outcome', level: 'review' } as const;

const shared = (section: string): ConfigFile => ({ name: SHARED, section: new RegExp(`^(tool/)?${section}/`) });

const pytest: Tool = {
  id: 'pytest',
  kind: 'test',
  command: /^py\.?test/,
  configs: [shared('pytest(/inioptions)?'), { name: /^\.?pytest\.(ini|toml)$/, section: /^pytest\// }],
  reads,
  operands: 'testpaths',
  env: { PYTEST_ADDOPTS: 'addopts' },
  // `file::test` picks by name as well as by path.
  rewrite: (args) =>
    args.flatMap((arg, index) =>
      /^[^-].*\.py::/.test(arg) && args[index - 1] !== '--deselect' ? [arg, '-k', arg] : [arg],
    ),
  options: [
    option('arguments', 'addopts'),
    option('waivers', '-k'),
    option('waivers', '-m'),
    option('waivers', 'deselect'),
    option('excludes', 'ignore ignore-glob norecursedirs'),
    option('includes', 'testpaths'),
    option('includes', 'python_files'),
    option('waivers', 'python_functions python_classes', { only: /^(?!test_?\*?$)/i }),
    option('waivers', '-o override-ini -c', { level: 'review' }),
    option('waivers', '-p', { only: /^no:(python|unittest|warnings|cov|doctest)/ }),
    lenient('collect-only co setup-only setup-plan fixtures'),
    lenient('last-failed lf'),
    strict('doctest-modules', { level: 'review' }),
    lenient('snapshot-update force-regen suppress-tests-failed-exit-code suppress-no-test-exit-code', outcome),
    lenient('continue-on-collection-errors', doubtful),
    ...each(strict, 'xfail_strict strict-markers strict-config', doubtful),
    option('demands', 'filterwarnings -W', { ...outcome, only: /^error/ }),
    option('waivers', 'filterwarnings -W', { ...doubtful, only: /^ignore(::\w+)?$/ }),
    retries('reruns'),
    coverageFloor('cov-fail-under'),
    lenient('no-cov', { concern: 'coverage' }),
    strict('cov-branch', { concern: 'coverage' }),
    option('includes', 'cov', { concern: 'coverage' }),
  ],
};

const unittest: Tool = {
  id: 'unittest',
  kind: 'test',
  command: /^(unittest( discover)?|nose2|nosetests|(manage\.py|django(-admin)?|setup\.py) test)/,
  reads,
  operands: 'start-directory',
  toGlob: (pattern) => (/[/*]|\.py$|^\.+$/.test(pattern) ? pattern : `${pattern.replaceAll('.', '/')}{,.py}`),
  options: [
    option('waivers', '-k exclude-tag tag'),
    option('includes', 'start-directory -s'),
    option('includes', 'pattern -p'),
  ],
};

const coverage: Tool = {
  id: 'coverage',
  mentions: ['coverage', '-cov'],
  kind: 'coverage',
  command: /^coverage run/,
  configs: [shared('coverage/(run|report)'), { name: /^\.coveragerc$/, section: /^(run|report)\// }],
  reads,
  options: [
    coverageFloor('fail_under'),
    strict('branch'),
    option('excludes', 'omit'),
    option('includes', 'source include source_pkgs'),
    option('waivers', 'exclude_lines exclude_also', {
      only: /^(?!.*(pragma|TYPE_CHECKING|__main__|NotImplemented|abstract|overload|__repr__|Protocol|\\\.|assert_never))/,
    }),
  ],
};

const mypy: Tool = {
  id: 'mypy',
  kind: 'types',
  command: /^d?mypy/,
  configs: [shared('mypy(/overrides)?'), { name: /^\.?mypy\.ini$/, section: /^mypy\// }],
  reads,
  operands: 'files',
  options: [
    strict('strict'),
    ...each(
      strict,
      `disallow_untyped_defs disallow_incomplete_defs disallow_untyped_calls disallow_any_generics
      disallow_untyped_decorators disallow_subclassing_any check_untyped_defs warn_return_any warn_unused_ignores
      warn_redundant_casts strict_equality`,
      { impliedBy: /^-*strict true$/i },
    ),
    strict('warn_unreachable'),
    ...each(strict, 'strict_optional warn_no_return', { unset: 1 }),
    ...each(
      lenient,
      'ignore_errors no-strict-optional allow_untyped_* allow_incomplete_defs allow_any_* implicit_optional',
    ),
    // For a library without types there is no other way, so only the global switch counts.
    lenient('ignore_missing_imports', { level: 'review', unscoped: true }),
    graded('follow_imports', 'skip silent normal|error', 2, { level: 'review', unscoped: true }),
    option('waivers', 'disable_error_code'),
    option('demands', 'enable_error_code'),
    option('includes', 'files'),
    option('excludes', 'exclude', { regex: true }),
  ],
};

const pyright: Tool = {
  id: 'pyright',
  kind: 'types',
  command: /^((based)?pyright|(ty|pyrefly) check)/,
  configs: [shared('(based)?pyright'), { name: /^pyrightconfig\.json$/ }],
  reads,
  operands: 'include',
  options: [
    graded('typeCheckingMode', 'off basic standard strict|recommended|all', 2),
    severity('report*'),
    option('includes', 'include'),
    option('excludes', 'exclude ignore'),
  ],
};

const LINTER = [
  option('demands', 'select extend-select enable'),
  option('waivers', 'ignore extend-ignore disable -d'),
  option('waivers', 'per-file-ignores extend-per-file-ignores per-file-ignores.* extend-per-file-ignores.*'),
  option('excludes', 'exclude extend-exclude ignore-paths ignore-patterns'),
  option('includes', 'include'),
  lenient('exit-zero fix-only', outcome),
  lenient('errors-only -E'),
  floor('fail-under'),
  option('parent', 'extend'),
];

const linter = (id: string, command: RegExp, configs: ConfigFile[]): Tool => ({
  id,
  kind: 'lint',
  command,
  configs,
  reads,
  operands: 'include',
  options: LINTER,
});

const tox: Tool = {
  id: 'tox',
  kind: 'test',
  configs: [shared('tox')],
  options: [option('demands', 'envlist', { only: /^(lint|style|typ|mypy|cov|flake8|ruff|test)/, level: 'review' })],
};

export const PYTHON_TOOLS: Tool[] = [
  pytest,
  unittest,
  coverage,
  {
    id: 'coverage report',
    kind: 'coverage',
    command: /^coverage (report|xml|html|json|lcov)/,
    reads,
    options: coverage.options,
  },
  mypy,
  pyright,
  tox,
  linter('ruff', /^ruff(?! format)( check)?/, [
    shared('ruff(/lint)?'),
    { name: /^\.?ruff\.toml$/, section: /^(lint\/)?/ },
  ]),
  linter('flake8', /^(flake8|pycodestyle|pyflakes)/, [shared('flake8'), { name: /^\.flake8$/, section: /^flake8\// }]),
  linter('pylint', /^pylint/, [shared('pylint(/[^/]+(?=/))?'), { name: /^\.?pylintrc$/, section: /^[^/]+\// }]),
];
