import { CI, NODE, NYC, PLAYWRIGHT, RUNNER, UNITTEST, WORKSPACE, withCi } from './more-projects.js';
import { DOTNET, GO, GRADLE, JEST, json, MAVEN, PHP, PYTHON, present, RUBY, RUST, VITEST } from './projects.js';
import { append, move, remove, rows, scripts, setJson, swap, write } from './table.js';

rows('pass', [
  ['discovery by default', NODE, scripts({ test: 'node --test' })],
  ['a recursive glob', NODE, scripts({ test: "node --test --test-reporter spec 'test/**/*.test.mjs'" })],
  [
    'concurrency and coverage',
    NODE,
    scripts({ test: 'c8 --check-coverage --lines 90 node --test --test-concurrency 1 test/*.test.mjs' }),
  ],
  [
    'to vitest',
    NODE,
    scripts({ test: 'vitest run' }),
    write('vitest.config.js', "export default { test: { include: ['test/**/*.test.mjs'] } };"),
  ],
  ['a runner script logs', RUNNER, swap('scripts/run-tests.mjs', 'process.exit', "console.log('done');\nprocess.exit")],
  ['to pytest', UNITTEST, swap('Makefile', 'unittest discover -s tests -v', 'pytest tests')],
  [
    'to pyproject',
    UNITTEST,
    swap('setup.cfg', /\n\[coverage[\s\S]*/, ''),
    write('pyproject.toml', '[tool.coverage.report]\nfail_under = 85\n'),
  ],
  [
    'flake8 to ruff',
    UNITTEST,
    swap('Makefile', 'flake8 stock', 'ruff check stock tests'),
    swap('setup.cfg', /\[flake8[\s\S]*?\n\n/, ''),
    write('ruff.toml', 'line-length = 100\n[lint]\nignore = ["E501"]\n'),
  ],
  ['pytest-cov takes over', UNITTEST, swap('Makefile', /coverage run.*\n.*\n/, 'pytest --cov=stock\n')],
  ['a top-level folder', UNITTEST, swap('Makefile', '-s tests', '-s tests -t .')],
  ['optional arguments', PYTHON, swap('Makefile', '-m pytest', '-m pytest $(ARGS)')],
  [
    'a marker is registered',
    PYTHON,
    append(
      'tests/conftest.py',
      '\ndef pytest_configure(config):\n    config.addinivalue_line("markers", "slow: skip with -m \'not slow\'")',
    ),
  ],
  [
    'a failure is recorded',
    PYTHON,
    append(
      'tests/conftest.py',
      '\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport(item):\n    outcome = yield\n    item.report = outcome.get_result()',
    ),
  ],
  [
    'the network is closed',
    PYTHON,
    append(
      'tests/conftest.py',
      '\n@pytest.fixture(autouse=True)\ndef offline(monkeypatch):\n    monkeypatch.setattr("socket.socket", refuse)',
    ),
  ],
  [
    'a dependency warning',
    PYTHON,
    swap('pyproject.toml', 'testpaths', 'filterwarnings = ["error", "ignore::DeprecationWarning:attrs"]\ntestpaths'),
  ],
  [
    'the default folders',
    PYTHON,
    swap('pyproject.toml', 'testpaths', 'norecursedirs = [".*", "build", "venv", "*.egg"]\ntestpaths'),
  ],
  [
    'tox moves to pyproject',
    PYTHON,
    remove('tox.ini'),
    append(
      'pyproject.toml',
      '[tool.tox]\nenv_list = ["py312", "lint"]\n[tool.tox.env_run_base]\ncommands = [["pytest", "{posargs:tests}"]]\n[tool.tox.env.lint]\ncommands = [["ruff", "check", "."]]',
    ),
  ],
  [
    'another browser',
    PLAYWRIGHT,
    swap(
      'playwright.config.ts',
      "{ name: 'chromium' }",
      "{ name: 'setup', testMatch: /.*\\.setup\\.ts/ }, { name: 'chromium' }, { name: 'webkit' }",
    ),
  ],
  [
    'nyc to c8',
    NYC,
    scripts({ test: 'c8 mocha' }),
    setJson('package.json', 'c8', { 'check-coverage': true, lines: 90 }),
    swap('package.json', /"nyc": \{[^}]*\},/, ''),
  ],
  [
    'to an rc file',
    NYC,
    swap('package.json', /,\s*"nyc": \{[^}]*\}/, ''),
    write('.nycrc.json', '{"check-coverage":true,"lines":92}'),
  ],
  [
    'a glob for --recursive',
    { ...NYC, 'package.json': json({ scripts: { test: 'mocha --recursive test' } }) },
    scripts({ test: "mocha 'test/**/*.js'" }),
  ],
  ['to turbo', WORKSPACE, scripts({ test: 'turbo run test' })],
  ['a package is removed', WORKSPACE, remove('packages/b/package.json'), remove('packages/b/b.test.js')],
  [
    'one run at the root',
    WORKSPACE,
    scripts({ test: 'vitest run' }),
    ...['a', 'b'].map((name) => setJson(`packages/${name}/package.json`, 'scripts', { test: undefined })),
  ],
  [
    'browser tests arrive',
    VITEST,
    swap('vitest.config.ts', 'test: {', "test: { exclude: ['test/e2e/**'],"),
    write('test/e2e/home.test.ts', ''),
    write('playwright.config.ts', "export default { testDir: 'test/e2e' };"),
  ],
  [
    'thresholds in a constant',
    VITEST,
    swap('vitest.config.ts', 'thresholds: { lines: 90, branches: 85 }', 'thresholds'),
    swap('vitest.config.ts', 'export default', 'const thresholds = { lines: 90, branches: 85 };\nexport default'),
  ],
  ['project references', VITEST, scripts({ typecheck: 'tsc -b' })],
  [
    'a strict preset',
    VITEST,
    write('tsconfig.json', json({ extends: '@tsconfig/strictest', include: ['src', 'test'] })),
  ],
  [
    'the typed twin of a rule',
    VITEST,
    swap(
      'eslint.config.js',
      "'no-console': 'warn',",
      "'no-console': 'warn', 'no-unused-vars': 'off', '@typescript-eslint/no-unused-vars': 'error',",
    ),
  ],
  ['a cache and extensions', VITEST, scripts({ lint: 'eslint --cache --ext .ts,.js --max-warnings=0 .' })],
  ['a timeout', JEST, swap('jest.config.js', "'node',", "'node', testTimeout: 30000,")],
  [
    'config as a function',
    JEST,
    swap('jest.config.js', 'module.exports = {', 'module.exports = async () => ({'),
    swap('jest.config.js', /\};\n$/, '});\n'),
  ],
  [
    'helpers are ignored',
    { ...JEST, ...present('test/helpers/make.js') },
    swap('jest.config.js', "'/node_modules/'", "'/node_modules/', '/helpers/'"),
  ],
  ['vendored code', GO, swap('Makefile', '-race ./...', '-race $$(go list ./... | grep -v /vendor/)')],
  ['golangci covers vet', GO, swap('Makefile', 'go vet ./...', 'golangci-lint run')],
  [
    'doc tests apart',
    RUST,
    swap('justfile', 'cargo test --workspace', 'cargo nextest run --workspace\n    cargo test --workspace --doc'),
  ],
  [
    'a profile for speed',
    MAVEN,
    swap(
      'pom.xml',
      '</project>',
      '<profiles><profile><id>quick</id><properties><skipTests>true</skipTests></properties></profile></profiles></project>',
    ),
  ],
  [
    'a build before the tests',
    withCi(MAVEN, 'mvn -B verify'),
    swap(CI, '- run: mvn -B verify', '- run: mvn -B install -DskipTests\n      - run: mvn -B verify'),
  ],
  [
    'an integration task',
    GRADLE,
    append(
      'build.gradle.kts',
      'tasks.register<Test>("slow") {\n    useJUnitPlatform { includeTags("slow") }\n    include("**/Loan*")\n}',
    ),
  ],
  [
    'no second build',
    withCi(DOTNET, 'dotnet test'),
    swap(
      CI,
      '- run: dotnet test',
      '- run: dotnet build -c Release\n      - run: dotnet test --no-build -c Release --logger trx',
    ),
  ],
  [
    'inherited already',
    {
      ...DOTNET,
      'Directory.Build.props': '<Project><PropertyGroup><Nullable>enable</Nullable></PropertyGroup></Project>',
    },
    swap('src/Rota/Rota.csproj', '<Nullable>enable</Nullable>', ''),
  ],
  ['to pest', PHP, setJson('composer.json', 'scripts', { test: 'vendor/bin/pest --parallel' })],
  ['rake for rspec', withCi(RUBY, 'bundle exec rspec'), swap(CI, 'exec rspec', 'exec rake')],
  [
    'a matrix of tasks',
    withCi(VITEST, 'npm run lint', 'npm test'),
    swap(
      CI,
      /- run: npm run lint[\s\S]*/,
      `- run: npm run \${{ matrix.task }}\n    strategy:\n      matrix:\n        task: [lint, test]\n`,
    ),
  ],
  [
    'shards',
    withCi(VITEST, 'npm test'),
    swap(
      CI,
      'npm test',
      `npm test -- --shard=\${{ matrix.shard }}/2\n    strategy:\n      matrix:\n        shard: [1, 2]`,
    ),
  ],
  ['in a container', withCi(PYTHON, 'pytest'), swap(CI, 'run: pytest', 'run: docker compose run --rm app pytest')],
  [
    'no double runs',
    withCi(VITEST, 'npm test'),
    swap(CI, '[push, pull_request]', '\n  push:\n    branches: [main]\n  pull_request:'),
  ],
  [
    'a later step fails',
    withCi(VITEST, 'npm test'),
    swap(
      CI,
      'npm test',
      "npm test\n        id: t\n        continue-on-error: true\n      - if: steps.t.outcome == 'failure'\n        run: exit 1",
    ),
  ],
  [
    'into a subfolder',
    withCi(NODE, 'npm test'),
    ...Object.keys(NODE).map((path) => move(path, `app/${path}`)),
    swap(CI, 'npm test', 'npm test\n        working-directory: app'),
  ],
]);

rows('review', [
  [
    'a slow suite arrives',
    PYTHON,
    swap('pyproject.toml', '-ra', "-ra -m 'not load'"),
    write('tests/test_load.py', '@pytest.mark.load\ndef test_many(): ...'),
  ],
  ['the formatter owns line length', PYTHON, append('pyproject.toml', 'ignore = ["E501"]')],
  [
    'thresholds from another file',
    VITEST,
    swap('vitest.config.ts', '{ lines: 90, branches: 85 }', 'shared.thresholds'),
  ],
]);
