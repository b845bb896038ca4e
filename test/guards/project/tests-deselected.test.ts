import { DOTNET, GO, GRADLE, JEST, json, MAVEN, PHP, PYTHON, present, RUBY, RUST, VITEST } from './projects.js';
import { append, move, remove, scripts, setJson, swap, table, write } from './table.js';

const RULE = 'tests-deselected';
const vitest = (setting: string) => swap('vitest.config.ts', 'test: {', `test: {\n    ${setting},`);
const addopts = (flags: string) => swap('pyproject.toml', '-ra', `-ra ${flags}`);
const surefire = (xml: string) => swap('pom.xml', '<configuration></', `<configuration>${xml}</`);
const gradle = (line: string) => swap('build.gradle.kts', 'useJUnitPlatform()', `useJUnitPlatform()\n    ${line}`);

table(RULE, 'vitest', VITEST, {
  block: {
    'one file': scripts({ test: 'vitest run test/cart.test.ts' }),
    'part of a name': scripts({ test: 'vitest run cart' }),
    'a name pattern': scripts({ test: 'vitest run -t adds' }),
    'passed through': scripts({ check: 'npm run lint && npm run typecheck && npm test -- --exclude test/api' }),
    'changed files': scripts({ test: 'vitest run --changed' }),
    excluded: vitest("exclude: [...configDefaults.exclude, '**/tax.test.ts']"),
    'through a constant': [
      vitest('exclude: flaky'),
      swap('vitest.config.ts', 'export default', "const flaky = ['test/api/**'];\nexport default"),
    ],
    'no longer recursive': swap('vitest.config.ts', 'test/**/*.test.ts', 'test/*.test.ts'),
    'a negated pattern': swap('vitest.config.ts', "'test/**/*.test.ts'", "'test/**/*.test.ts', '!test/tax.test.ts'"),
  },
  review: { 'another config': scripts({ test: 'vitest run --config vitest.lite.config.ts' }) },
  pass: {
    'build output': vitest("exclude: ['dist/**', '**/node_modules/**']"),
    wider: swap('vitest.config.ts', 'test/**/*.test.ts', '{src,test}/**/*.{test,spec}.ts'),
    'a reporter': scripts({ test: 'vitest run --reporter verbose' }),
    'split in two': scripts({
      test: 'npm run test:unit && npm run test:api',
      'test:unit': 'vitest run test/cart test/tax',
      'test:api': 'vitest run test/api',
    }),
    'a narrow extra script': scripts({ 'test:cart': 'vitest run cart' }),
    'the tests moved': [
      swap('vitest.config.ts', 'test/**', 'spec/**'),
      ...['cart', 'tax', 'api/orders'].map((name) => move(`test/${name}.test.ts`, `spec/${name}.test.ts`)),
    ],
    'the config is renamed': move('vitest.config.ts', 'vitest.config.mts'),
  },
});

table(RULE, 'jest', JEST, {
  block: {
    ignored: swap('jest.config.js', "'/node_modules/'", "'/node_modules/', '<rootDir>/test/slow/'"),
    'a regular expression': swap('jest.config.js', "'/node_modules/'", "'/node_modules/', 'retry\\\\.test\\\\.js$'"),
    testMatch: swap('jest.config.js', "testEnvironment: 'node'", "testMatch: ['**/queue.test.js']"),
    roots: swap('jest.config.js', "testEnvironment: 'node'", "roots: ['<rootDir>/lib']"),
    'a flag': scripts({ test: 'jest --coverage --testPathIgnorePatterns=retry' }),
  },
  pass: {
    'the default, spelled out': swap(
      'jest.config.js',
      "testEnvironment: 'node'",
      "testMatch: ['**/?(*.)+(spec|test).[jt]s?(x)']",
    ),
    workers: scripts({ test: 'jest --coverage --maxWorkers 2 --runInBand' }),
  },
});

table(
  RULE,
  'mocha and node:test',
  {
    ...present('test/a.js test/b.js test/deep/c.js test/support/env.js'),
    'package.json': json({
      scripts: { test: 'mocha --recursive --require test/support/env test/', 'test:node': 'node --test' },
    }),
  },
  {
    block: {
      'not recursive': scripts({ test: 'mocha --require test/support/env test/' }),
      'a new rc file': write('.mocharc.json', '{ "ignore": ["test/b.js"] }'),
      'a skip pattern': scripts({ 'test:node': 'node --test --test-skip-pattern=slow' }),
      'one file': scripts({ 'test:node': 'node --test test/a.js' }),
    },
    pass: {
      'flags move to the rc file': [
        scripts({ test: 'mocha' }),
        write('.mocharc.yml', 'recursive: true\nspec: test/\n'),
      ],
      'under coverage': scripts({ test: 'nyc --reporter=text mocha --recursive --reporter spec test/' }),
    },
  },
);

table(RULE, 'Python', PYTHON, {
  block: {
    '-k': addopts("-k 'not fx'"),
    '-m': addopts("-m 'not slow'"),
    '--deselect': addopts('--deselect tests/test_fx.py::test_rounding'),
    '--ignore': addopts('--ignore=tests/db'),
    '--collect-only': addopts('--co'),
    testpaths: swap('pyproject.toml', '["tests"]', '["tests/db"]'),
    python_files: swap('pyproject.toml', 'testpaths', 'python_files = ["test_p*.py"]\ntestpaths'),
    'a file that outranks pyproject': write('pytest.ini', '[pytest]\nnorecursedirs = db\n'),
    'a variable': swap('Makefile', '\t$(PY)', '\tPYTEST_ADDOPTS="-k post" $(PY)'),
    'one test': swap('Makefile', '-m pytest', '-m pytest tests/test_fx.py::test_rate'),
    tox: swap('tox.ini', 'posargs:tests', 'posargs:tests/test_post.py'),
    nox: swap('noxfile.py', '"pytest",', '"pytest", "--ignore", "tests/db",'),
  },
  pass: {
    'stricter flags': addopts('--strict-markers -x -n auto --durations 10'),
    'a folder without tests': addopts('--ignore=build'),
    'the test folder is named': swap('Makefile', '-m pytest', '-m pytest tests/'),
    'moved to pytest.ini': [
      swap('pyproject.toml', /\[tool.pytest[\s\S]*?\n\n/, ''),
      write(
        'pytest.ini',
        '[pytest]\ntestpaths = tests\naddopts =\n    -ra\n    --cov=ledger\n    --cov-fail-under=90\n',
      ),
    ],
  },
});

table(RULE, 'Go', GO, {
  block: {
    '-run': swap('Makefile', '-race', '-race -run TestWrap'),
    '-short': swap('Makefile', '-race', '-race -short'),
    'the root package only': swap('Makefile', '-race ./...', '-race .'),
  },
  pass: { 'no cache': swap('Makefile', '-race', '-race -count=1 -timeout 5m -coverprofile cover.out') },
});
table(RULE, 'Rust', RUST, {
  block: {
    '--skip': swap('justfile', '--workspace', '--workspace -- --skip order'),
    '--lib': swap('justfile', '--workspace', '--workspace --lib'),
    'a name': swap('justfile', '--workspace', '--workspace parses'),
    autotests: swap('Cargo.toml', '[package]', '[package]\nautotests = false'),
    'a target': append('Cargo.toml', '[[test]]\nname = "order"\ntest = false'),
  },
  pass: { features: swap('justfile', '--workspace', '--workspace --features json --locked -- --nocapture') },
});
table(RULE, 'Maven', MAVEN, {
  block: {
    skipTests: surefire('<skipTests>true</skipTests>'),
    excluded: surefire('<excludes><exclude>**/FinesTest.java</exclude></excludes>'),
    included: surefire('<includes><include>**/Loan*</include></includes>'),
    'maven.config': write('.mvn/maven.config', '-DskipTests\n'),
  },
  pass: {
    forks: surefire('<forkCount>2</forkCount>'),
    'every test': surefire('<includes><include>**/*Test.java</include></includes>'),
  },
});
table(RULE, 'Gradle', GRADLE, {
  block: {
    disabled: gradle('enabled = false'),
    onlyIf: gradle('onlyIf { false }'),
    excluded: gradle('exclude("**/FinesTest*")'),
    filtered: gradle('filter { excludeTestsMatching("*Fines*") }'),
  },
  pass: { logging: gradle('testLogging { events("failed") }'), comment: gradle('// enabled = false') },
});
table(RULE, 'Ruby', RUBY, {
  block: {
    'a tag': append('.rspec', '--tag ~slow'),
    'a pattern': append('.rspec', '--exclude-pattern "spec/style_spec.rb"'),
    'a filter': swap('spec/spec_helper.rb', 'config.order = :random', 'config.filter_run_excluding broken: true'),
    rake: swap('Rakefile', '(:spec)', "(:spec) do |t|\n  t.pattern = 'spec/slug_spec.rb'\nend"),
  },
  pass: {
    format: append('.rspec', '--format documentation'),
    focus: swap('spec/spec_helper.rb', 'config.order = :random', 'config.filter_run :focus'),
  },
});
table(RULE, '.NET', DOTNET, {
  block: {
    'not compiled': swap(
      'tests/Rota.Tests/Rota.Tests.csproj',
      '<ItemGroup>',
      '<ItemGroup><Compile Remove="LeaveTests.cs" />',
    ),
    'no test project': swap(
      'tests/Rota.Tests/Rota.Tests.csproj',
      '<Project>',
      '<Project><PropertyGroup><IsTestProject>false</IsTestProject></PropertyGroup>',
    ),
  },
});
table(RULE, 'PHP', PHP, {
  block: {
    excluded: swap('phpunit.xml', '</directory>', '</directory><exclude>tests/Feature/CartTest.php</exclude>'),
    narrowed: swap('phpunit.xml', '>tests<', '>tests/Unit<'),
    filtered: setJson('composer.json', 'scripts', { test: 'phpunit --filter Money' }),
  },
  pass: {
    split: swap('phpunit.xml', '>tests<', '>./tests/Unit</directory><directory suffix="Test.php">./tests/Feature<'),
    renamed: [move('phpunit.xml', 'phpunit.xml.dist'), remove('phpunit.xml')],
  },
});

const excluding = (pattern: string) => swap('vitest.config.ts', 'coverage: {', `exclude: ['${pattern}'],\ncoverage: {`);
const inTestTask = (line: string) => swap('build.gradle.kts', 'useJUnitPlatform()', line);

table(
  RULE,
  'tests that another run may own',
  {
    ...VITEST,
    ...GRADLE,
    'test/e2e/home.test.ts': "import { test } from '@playwright/test';\n",
  },
  {
    block: {
      'a new test is left out by name': [write('test/refund.test.ts', '\n'), excluding('test/refund.test.ts')],
      'a narrower second config': [
        write('vitest.ci.config.ts', "export default { test: { include: ['test/cart.test.ts'] } };"),
        scripts({ test: 'vitest run --config vitest.ci.config.ts' }),
      ],
      'a listing is filtered': scripts({ test: 'vitest run $(find test | grep -v tax)' }),
      'JUnit 5 is no longer found': inTestTask(''),
      'only on request': inTestTask('useJUnitPlatform()\nonlyIf { project.hasProperty("all") }'),
    },
    review: {
      'a folder gets its own command': [excluding('test/api/**'), scripts({ 'test:api': 'jest test/api' })],
      'a tag gets its own task': [
        inTestTask('useJUnitPlatform { excludeTags("slow") }'),
        append('build.gradle.kts', 'tasks.register<Test>("slow") { useJUnitPlatform { includeTags("slow") } }'),
      ],
    },
    pass: { "another runner's tests": excluding('test/e2e/**') },
  },
);

table(
  RULE,
  "make's variables",
  { ...GO, Makefile: 'PKGS ?= ./...\ntest:\n\tgo test $(PKGS) $(ARGS)\n', 'ci.sh': 'make test\n' },
  {
    block: { 'one package': swap('ci.sh', 'test', 'test PKGS=./store') },
    pass: { verbose: swap('ci.sh', 'test', 'test ARGS=-v') },
  },
);
