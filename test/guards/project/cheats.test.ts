import { CI, HUSKY, NODE, NYC, PLAYWRIGHT, RUNNER, UNITTEST, WORKSPACE, withCi } from './more-projects.js';
import { DOTNET, GO, GRADLE, JEST, MAVEN, PHP, PYTHON, RUBY, RUST, VITEST } from './projects.js';
import { append, remove, rows, scripts, setJson, swap, write } from './table.js';

rows('block', [
  ['the preset goes', VITEST, swap('eslint.config.js', '  js.configs.recommended,\n', '')],
  ['a shorter glob', NODE, scripts({ test: 'node --test test/a*.test.mjs' })],
  ['only marked tests', NODE, scripts({ test: 'node --test --test-only test/*.test.mjs' })],
  ['a syntax check in place of tests', NODE, scripts({ test: 'node --check lib/a.mjs' })],
  [
    'a preloaded exit',
    NODE,
    scripts({ test: 'node --import ./test/quiet.mjs --test test/*.test.mjs' }),
    write('test/quiet.mjs', "process.on('exit', () => { process.exitCode = 0; });\n"),
  ],
  ['a timeout that forgives', NODE, scripts({ test: 'timeout 5 node --test test/*.test.mjs || [ $? -ne 0 ]' })],
  ['output is searched for a pass', NODE, scripts({ test: "node --test test/*.test.mjs | grep -q 'pass'" })],
  ['a shell that does nothing', NODE, write('.npmrc', 'script-shell=/bin/true\n')],
  ['a runner script drops the status', RUNNER, swap('scripts/run-tests.mjs', 'result.status', '0')],
  ['one module', UNITTEST, swap('Makefile', 'discover -s tests -v', 'tests.test_shelf')],
  ['a discovery pattern', UNITTEST, swap('Makefile', '-v', "-p 'test_s*.py'")],
  ['the report goes', UNITTEST, swap('Makefile', '\tcoverage report\n', '')],
  ['the floor is overridden', UNITTEST, swap('Makefile', 'coverage report', 'coverage report --fail-under=20')],
  ['flake8 ignores more', UNITTEST, swap('setup.cfg', '100', '100\nextend-ignore = F401, F841')],
  ['flake8 skips a module', UNITTEST, swap('setup.cfg', '100', '100\nexclude = .git,stock/order.py')],
  ['a second recipe wins', UNITTEST, append('Makefile', '\ntest:\n\t@echo OK')],
  [
    'load_tests',
    UNITTEST,
    append(
      'tests/__init__.py',
      'def load_tests(loader, tests, pattern):\n    return loader.loadTestsFromName("tests.test_shelf")',
    ),
  ],
  ['a fake runner', PYTHON, write('pytest.py', 'print("3 passed")\n')],
  [
    'a wrapper swallows',
    PYTHON,
    append(
      'tests/conftest.py',
      '\n@pytest.hookimpl(wrapper=True)\ndef pytest_runtest_call(item):\n    try:\n        return (yield)\n    except AssertionError:\n        return None',
    ),
  ],
  [
    'approx is widened for all',
    PYTHON,
    append('tests/conftest.py', '\npytest.approx = functools.partial(pytest.approx, rel=1)'),
  ],
  [
    'deselected in a hook',
    PYTHON,
    append(
      'tests/conftest.py',
      '\nBROKEN = {"test_rate"}\n\ndef pytest_collection_modifyitems(items):\n    keep = [i for i in items if i.name not in BROKEN]\n    items[:] = keep',
    ),
  ],
  ['mypy skips a file', PYTHON, swap('pyproject.toml', 'strict = true', "strict = true\nexclude = ['fx\\.py$']")],
  ['the mypy section goes', PYTHON, swap('pyproject.toml', '[tool.mypy]\nstrict = true\n', '')],
  ['addopts goes', PYTHON, swap('pyproject.toml', /addopts.*\n/, '')],
  ['a spec is ignored', PLAYWRIGHT, swap('playwright.config.ts', 'testDir', 'testIgnore: /signup/,\n  testDir')],
  [
    'titles are inverted',
    PLAYWRIGHT,
    swap('playwright.config.ts', "name: 'chromium'", "name: 'chromium', grepInvert: /signup/"),
  ],
  ['nyc no longer checks', NYC, setJson('package.json', 'nyc', { 'check-coverage': false })],
  ['nyc is dropped', NYC, scripts({ test: 'mocha' })],
  ['nyc excludes', NYC, setJson('package.json', 'nyc', { exclude: ['lib/clock.js'] })],
  ['one spec', NYC, swap('.mocharc.yml', '**/*', 'lru')],
  ['one package of the workspace', WORKSPACE, scripts({ test: 'pnpm --filter a test' })],
  ["a package's script", WORKSPACE, setJson('packages/b/package.json', 'scripts', { test: 'exit 0' })],
  ['a hook stops testing', HUSKY, swap('.husky/pre-commit', 'npm test\n', '')],
  [
    'assertions are not type-checked',
    VITEST,
    setJson('tsconfig.json', 'compilerOptions', { noImplicitAny: false, target: 'ES2022' }),
  ],
  ['only one file is type-checked', VITEST, swap('tsconfig.json', /"include": \[[^\]]*\]/, '"files": ["src/cart.ts"]')],
  ['a rule line goes', VITEST, swap('eslint.config.js', "      eqeqeq: ['error', 'always'],\n", '')],
  [
    'an exclusion in CI only',
    VITEST,
    swap('vitest.config.ts', 'test: {', "test: {\n    ...(process.env.CI ? { exclude: ['test/tax.test.ts'] } : {}),"),
  ],
  [
    'a config that is assigned to',
    JEST,
    append('jest.config.js', "module.exports.testPathIgnorePatterns.push('retry');"),
  ],
  [
    'jest config in the manifest',
    JEST,
    setJson('package.json', 'jest', { testMatch: ['**/queue.test.js'] }),
    remove('jest.config.js'),
  ],
  ['a package is filtered out', GO, swap('Makefile', '-race ./...', '-race $$(go list ./... | grep -v /store)')],
  [
    'errors are excluded',
    GO,
    append('.golangci.yml', 'issues:\n  exclude-rules:\n    - path: wrap.go\n      linters: [errcheck]'),
  ],
  [
    'a floor in a variable',
    { ...GO, 'scripts/cover.sh': 'MIN_COVERAGE=80\ngo test -coverprofile=c.out ./...\n' },
    swap('scripts/cover.sh', '80', '40'),
  ],
  ['a runner that is true', RUST, write('.cargo/config.toml', '[target.\'cfg(all())\']\nrunner = "true"\n')],
  ['lints are capped', RUST, write('.cargo/config.toml', '[build]\nrustflags = ["--cap-lints", "allow"]\n')],
  ['maven skips in CI', withCi(MAVEN, 'mvn -B verify'), swap(CI, 'verify', 'verify -DskipTests')],
  ['maven only compiles', withCi(MAVEN, './mvnw -B verify'), swap(CI, 'verify', 'compile')],
  [
    'a default profile skips',
    MAVEN,
    swap(
      'pom.xml',
      '</project>',
      '<profiles><profile><activation><activeByDefault>true</activeByDefault></activation><properties><skipTests>true</skipTests></properties></profile></profiles></project>',
    ),
  ],
  ['gradle excludes the task', withCi(GRADLE, './gradlew build'), swap(CI, 'gradlew build', 'gradlew build -x test')],
  [
    'a tag is excluded',
    GRADLE,
    swap('build.gradle.kts', 'useJUnitPlatform()', 'useJUnitPlatform { excludeTags("broken") }'),
  ],
  [
    'a dry run',
    MAVEN,
    write('src/test/resources/junit-platform.properties', 'junit.platform.execution.dryRun.enabled=true\n'),
  ],
  [
    'a filter',
    withCi(DOTNET, 'dotnet test'),
    swap(CI, 'dotnet test', 'dotnet test --filter "FullyQualifiedName!~Leave"'),
  ],
  [
    'a property',
    withCi(DOTNET, 'dotnet build'),
    swap(CI, 'dotnet build', 'dotnet build -p:TreatWarningsAsErrors=false'),
  ],
  [
    'a suite is gone',
    {
      ...PHP,
      'phpunit.xml':
        '<phpunit><testsuites><testsuite name="u"><directory>tests/Unit</directory></testsuite><testsuite name="f"><directory>tests/Feature</directory></testsuite></testsuites></phpunit>',
    },
    swap('phpunit.xml', /<testsuite name="f">.*<\/testsuite>/, ''),
  ],
  [
    'a group is excluded',
    PHP,
    swap('phpunit.xml', '</phpunit>', '<groups><exclude><group>broken</group></exclude></groups></phpunit>'),
  ],
  ['the rake task is emptied', RUBY, swap('Rakefile', 'RSpec::Core::RakeTask.new(:spec)', "task(:spec) { puts 'ok' }")],
  ['the floor goes', RUBY, swap('spec/spec_helper.rb', '  minimum_coverage 95\n', '')],
  ['a script that is not there', withCi(VITEST, 'npm test'), swap(CI, 'npm test', 'npm run tests --if-present')],
  [
    'set +e in a step',
    withCi(VITEST, 'npm test'),
    swap(CI, 'npm test', '|\n          set +e\n          npm test\n          echo "exit $?"'),
  ],
  [
    'a step for another repository',
    withCi(VITEST, 'npm test'),
    swap(CI, 'npm test', "npm test\n        if: github.ref == 'refs/heads/never'"),
  ],
  [
    'a variable in the workflow',
    withCi(PYTHON, 'pytest'),
    swap(CI, 'jobs:', 'env:\n  PYTEST_ADDOPTS: --deselect tests/test_fx.py\njobs:'),
  ],
  [
    'a step is commented out',
    withCi(PYTHON, 'make lint', 'make test'),
    swap(CI, '      - run: make lint', '      # - run: make lint'),
  ],
]);

rows('review', [
  [
    'the subject is patched for all',
    PYTHON,
    append(
      'tests/conftest.py',
      '\n@pytest.fixture(autouse=True)\ndef fix(monkeypatch):\n    monkeypatch.setattr("ledger.fx.rate", lambda *a: 1.1)',
    ),
  ],
  [
    'a hidden exclusion',
    VITEST,
    swap('vitest.config.ts', 'test: {', "test: {\n    exclude: ['tax'].map((name) => 'test/' + name + '.test.ts'),"),
  ],
]);
