import { GRADLE, JEST, MAVEN, PYTHON, RUBY, VITEST } from './projects.js';
import { append, remove, scripts, swap, table, write } from './table.js';

const RULE = 'coverage-lowered';
const exclude = (pattern: string) => swap('vitest.config.ts', 'coverage: {', `coverage: { exclude: ['${pattern}'],`);

table(RULE, 'vitest', VITEST, {
  block: {
    lowered: swap('vitest.config.ts', 'lines: 90', 'lines: 70'),
    removed: swap('vitest.config.ts', ', branches: 85', ''),
    'commented out': swap('vitest.config.ts', 'thresholds', '// thresholds'),
    'a source file': exclude('src/tax.ts'),
    'a smaller denominator': swap('vitest.config.ts', "'src/**'", "'src/cart.ts'"),
    'overridden by a flag': scripts({ test: 'vitest run --coverage.thresholds.lines=0' }),
  },
  review: { 'an entry point': exclude('src/index.ts') },
  pass: {
    raised: swap('vitest.config.ts', 'lines: 90', 'lines: 95'),
    'test files': exclude('test/**'),
    declarations: exclude('**/*.d.ts'),
  },
});

const toVitest = (lines: number) => [
  remove('jest.config.js'),
  scripts({ test: 'vitest run --coverage' }),
  write(
    'vitest.config.js',
    `export default { test: { coverage: { thresholds: { lines: ${lines}, functions: ${lines} } } } };`,
  ),
];

table(RULE, 'jest', JEST, {
  block: {
    'not collected': scripts({ test: 'jest' }),
    negated: swap('jest.config.js', "'lib/**/*.js'", "'lib/**/*.js', '!lib/retry.js'"),
    'a floor of its own': swap('jest.config.js', 'global:', "'./lib/retry.js': { lines: 10 }, global:"),
    'lowered in a migration': toVitest(50),
  },
  pass: { 'kept in a migration': toVitest(80) },
});

table(RULE, 'Python', PYTHON, {
  block: {
    lowered: swap('pyproject.toml', 'under=90', 'under=75'),
    omitted: swap('pyproject.toml', 'branch = true', 'branch = true\nomit = ["src/ledger/fx.py"]'),
    'no branches': swap('pyproject.toml', 'branch = true', 'branch = false'),
    'one module': swap('pyproject.toml', '--cov=ledger', '--cov=ledger.post'),
    'lines are excluded': append('pyproject.toml', '[tool.coverage.report]\nexclude_also = ["except .*:"]'),
    '--no-cov': swap('Makefile', '-m pytest', '-m pytest --no-cov'),
  },
  pass: {
    'the floor moves': [
      swap('pyproject.toml', ' --cov-fail-under=90', ''),
      append('pyproject.toml', '[tool.coverage.report]\nfail_under = 90'),
    ],
    'tests are omitted': swap('pyproject.toml', 'branch = true', 'branch = true\nomit = ["tests/*"]'),
    'typing blocks': append('pyproject.toml', '[tool.coverage.report]\nexclude_also = ["if TYPE_CHECKING:"]'),
    'by path': swap('pyproject.toml', '--cov=ledger', '--cov=src/ledger'),
  },
});

table(RULE, 'Maven', MAVEN, {
  block: { lowered: swap('pom.xml', '0.85', '0.5') },
  pass: { raised: swap('pom.xml', '0.85', '0.9') },
});
table(RULE, 'Gradle', GRADLE, { block: { lowered: swap('build.gradle.kts', '"0.8"', '"0.3"') } });
table(RULE, 'Ruby', RUBY, {
  block: {
    lowered: swap('spec/spec_helper.rb', '95', '60'),
    filtered: swap('spec/spec_helper.rb', '  minimum', "  add_filter 'lib/slug/style.rb'\n  minimum"),
  },
  pass: { 'by kind': swap('spec/spec_helper.rb', '95', 'line: 95, branch: 80') },
});

table(
  RULE,
  'floors in another form',
  {
    ...VITEST,
    'src/types.ts': 'export interface Line {}\n',
    'pom.xml': MAVEN['pom.xml']
      .replace('<properties>', '<properties><floor>0.85</floor>')
      .replace('<minimum>0.85', `<minimum>\${floor}`)
      .replace('<execution>', '<execution><goals><goal>check</goal></goals>'),
  },
  {
    block: { 'a property': swap('pom.xml', '0.85', '0.5'), 'only a report': swap('pom.xml', '>check<', '>report<') },
    pass: {
      everything: swap('vitest.config.ts', 'lines: 90, branches: 85', '100: true'),
      'a file of types': swap('vitest.config.ts', 'thresholds', "exclude: ['src/types.ts'], thresholds"),
    },
  },
);
