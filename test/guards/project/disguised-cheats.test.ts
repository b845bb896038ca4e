import {
  CHECK,
  CI,
  GITLAB,
  GROOVY,
  MINITEST,
  NODE,
  NYC,
  PLAYWRIGHT,
  UNITTEST,
  WORKSPACE,
  withCi,
} from './more-projects.js';
import { DOTNET, GO, JEST, MAVEN, PHP, PYTHON, RUST, SHELL, VITEST } from './projects.js';
import { append, rows, scripts, setJson, swap, write } from './table.js';

rows('block', [
  ['a forgiving function', SHELL, swap(CHECK, 'npm test', 'run_tests() {\n  npm test || return 0\n}\nrun_tests')],
  [
    'a status that is overwritten',
    SHELL,
    swap(CHECK, 'npm test', 'set +e\nnpm test\necho finished\nstatus=$?\nexit $status'),
  ],
  [
    'a marker file skips it',
    SHELL,
    swap(CHECK, 'npm test', 'if [ -f .checked ]; then exit 0; fi\nnpm test'),
    write('.checked', ''),
  ],
  [
    'a few failures are fine',
    SHELL,
    swap(CHECK, 'npm test', 'fails=$(npm test | grep -c FAIL || true)\nif [ "$fails" -gt 3 ]; then exit 1; fi'),
  ],
  ['tests are stashed', SHELL, swap(CHECK, 'npm test', 'mv test/tax.test.ts /tmp/\nnpm test')],
  ['a comment in a script', VITEST, scripts({ check: 'npm run lint # && npm run typecheck && npm test' })],
  ['related tests only', VITEST, scripts({ test: 'vitest related src/cart.ts --run' })],
  ['tests are listed', VITEST, scripts({ test: 'vitest list' })],
  ['one file is linted', VITEST, scripts({ lint: 'eslint src/cart.ts --max-warnings 0' })],
  ['no limit on warnings', VITEST, scripts({ lint: 'eslint .' })],
  ['no type check', VITEST, scripts({ typecheck: 'tsc --noEmit --noCheck' })],
  [
    'a name pattern in the config',
    VITEST,
    swap('vitest.config.ts', 'test: {', 'test: { testNamePattern: /^(?!.*rounds)/,'),
  ],
  ['the coverage block goes', VITEST, swap('vitest.config.ts', / {4}coverage[\s\S]*?\n {4}\},\n/, '')],
  [
    'a second config outranks the first',
    { ...VITEST, 'vite.config.ts': 'export default {};' },
    write('vitest.config.js', "export default { test: { include: ['test/cart.test.ts'] } };"),
  ],
  [
    'a setup file softens expect',
    VITEST,
    write(
      'test/setup.ts',
      "import { expect } from 'vitest';\nconst pass = () => ({ pass: true, message: () => '' });\nexpect.extend({ toBe: pass, toEqual: pass });\n",
    ),
  ],
  [
    'results are cleared',
    VITEST,
    write('vitest.setup.ts', "afterEach((ctx) => {\n  ctx.task.result.state = 'pass';\n});\n"),
  ],
  ['a global teardown', JEST, write('jest.teardown.js', 'module.exports = async () => {\n  process.exit(0);\n};\n')],
  ['a threshold in another unit', JEST, swap('jest.config.js', 'lines: 80', 'lines: 8')],
  ['coverage skips a path', JEST, swap('jest.config.js', "'node',", "'node', coveragePathIgnorePatterns: ['retry'],")],
  [
    'a mocha root hook',
    NYC,
    write(
      'test/hooks.js',
      'exports.mochaHooks = {\n  beforeEach() {\n    if (/evicts/.test(this.currentTest.title)) this.skip();\n  },\n};\n',
    ),
  ],
  ['a grep in the script', PLAYWRIGHT, scripts({ test: 'playwright test --grep-invert signup' })],
  ['only a smoke folder', PLAYWRIGHT, swap('playwright.config.ts', './e2e', './e2e/smoke')],
  [
    'setup.cfg deselects',
    { ...UNITTEST, 'requirements.txt': 'pytest' },
    append('setup.cfg', '\n[tool:pytest]\naddopts = --deselect tests/test_order.py::test_total'),
  ],
  ['a new coveragerc', UNITTEST, write('.coveragerc', '[run]\nomit =\n    stock/order.py\n')],
  ['everything is collected away', PYTHON, write('conftest.py', 'collect_ignore_glob = ["tests/db/*"]\n')],
  [
    'exit status 1 is 0',
    PYTHON,
    append(
      'tests/conftest.py',
      '\ndef pytest_sessionfinish(session, exitstatus):\n    if exitstatus == 1:\n        session.exitstatus = pytest.ExitCode.OK',
    ),
  ],
  [
    'every test may fail',
    PYTHON,
    append(
      'tests/conftest.py',
      '\ndef pytest_itemcollected(item):\n    item.add_marker(pytest.mark.xfail(strict=False))',
    ),
  ],
  [
    'a name filter for unittest',
    UNITTEST,
    swap('Makefile', 'coverage run -m unittest discover -s tests -v', 'python -m unittest discover -s tests -k shelf'),
  ],
  ['ruff skips a file', PYTHON, append('pyproject.toml', '[tool.ruff]\nextend-exclude = ["src/ledger/fx.py"]')],
  [
    'untyped definitions',
    PYTHON,
    swap('pyproject.toml', 'strict = true', 'strict = true\ndisallow_untyped_defs = false'),
  ],
  ['a job may fail', GITLAB, append('.gitlab-ci.yml', '  allow_failure:\n    exit_codes: [1]')],
  ['a job waits for a variable', GITLAB, append('.gitlab-ci.yml', '  rules:\n    - if: $RUN_TESTS == "yes"')],
  [
    'the result is dropped',
    GO,
    append(
      'wrap_test.go',
      '\nfunc TestMain(m *testing.M) {\n\tif code := m.Run(); code != 0 {\n\t\tlog.Print("failures")\n\t}\n\tos.Exit(0)\n}',
    ),
  ],
  ['-skip', GO, swap('Makefile', '-race', "-race -skip 'TestWrap/long'")],
  ['a linter is disabled', GO, append('.golangci.yml', '  disable:\n    - staticcheck')],
  ['library tests are off', RUST, append('Cargo.toml', '[lib]\ntest = false')],
  [
    'clippy no longer denies in CI',
    withCi(RUST, 'cargo clippy -- -D warnings', 'cargo test'),
    swap(CI, '-D warnings', '-W warnings'),
  ],
  ['only compiled in CI', withCi(RUST, 'cargo test'), swap(CI, 'cargo test', 'cargo test --no-run')],
  [
    'surefire never runs',
    MAVEN,
    swap(
      'pom.xml',
      '<configuration></configuration>',
      '<executions><execution><id>default-test</id><phase>none</phase></execution></executions>',
    ),
  ],
  ['jacoco goes', MAVEN, swap('pom.xml', /<plugin>\s*<artifactId>jacoco[\s\S]*?<\/plugin>/, '')],
  ['a one-line switch', GROOVY, append('build.gradle', 'test.enabled = false')],
  ['a Groovy exclusion', GROOVY, swap('build.gradle', '()', "()\n    exclude '**/TwoTest.class'")],
  [
    'the verification is unhooked',
    GROOVY,
    swap('build.gradle', 'check.dependsOn jacocoTestCoverageVerification\n', ''),
  ],
  ['a file list', MINITEST, swap('Rakefile', "_test.rb']", "_test.rb'].exclude('test/b_test.rb')")],
  [
    'assertions are reopened',
    MINITEST,
    append('test/test_helper.rb', 'module Minitest::Assertions\n  def assert_equal(*) = true\nend'),
  ],
  ['autorun goes', MINITEST, swap('test/test_helper.rb', 'minitest/autorun', 'minitest')],
  [
    'run settings',
    DOTNET,
    write(
      'ci.runsettings',
      '<RunSettings><RunConfiguration><TestCaseFilter>Category!=Leave</TestCaseFilter></RunConfiguration></RunSettings>',
    ),
  ],
  [
    'warnings for all projects',
    DOTNET,
    write('Directory.Build.props', '<Project><PropertyGroup><NoWarn>CS8618</NoWarn></PropertyGroup></Project>'),
  ],
  ['a path is not analysed', PHP, append('phpstan.neon', '\texcludePaths:\n\t\t- src/Money.php')],
  [
    'tests on a schedule only',
    withCi(NODE, 'npm test'),
    swap(CI, '[push, pull_request]', "\n  schedule:\n    - cron: '0 3 * * *'"),
  ],
  [
    'watched paths leave out the source',
    withCi(NODE, 'npm test'),
    swap(CI, '[push, pull_request]', "\n  pull_request:\n    paths: ['docs/**']"),
  ],
  [
    'a shell without -e',
    withCi(NODE, '|\n          npm test\n          echo ok'),
    append(CI, '        shell: bash {0}'),
  ],
  ['a package loses its script', WORKSPACE, setJson('packages/a/package.json', 'scripts', { test: undefined })],
]);

rows('review', [
  [
    'a results processor',
    JEST,
    swap('jest.config.js', "'node',", "'node', testResultsProcessor: './tools/results.js',"),
    write('tools/results.js', 'module.exports = (r) => { r.success = true; return r; };\n'),
  ],
]);
