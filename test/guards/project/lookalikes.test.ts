import { CHECK, CI, GITLAB, GROOVY, MINITEST, NODE, PLAYWRIGHT, withCi } from './more-projects.js';
import { DOTNET, GO, JEST, MAVEN, PHP, PYTHON, RUST, SHELL, VITEST } from './projects.js';
import { append, move, rows, scripts, swap, write } from './table.js';

rows('pass', [
  [
    'timing and colour',
    SHELL,
    swap(CHECK, 'npm test', 'start=$(date +%s)\nFORCE_COLOR=1 npm test\necho "took $(( $(date +%s) - start ))s"'),
  ],
  [
    'all checks run, then it fails',
    SHELL,
    swap(
      CHECK,
      'npm run lint\nnpm test',
      `failed=()\nnpm run lint || failed+=(lint)\nnpm test || failed+=(test)\nif [ \${#failed[@]} -gt 0 ]; then\n  echo "failed: \${failed[*]}"\n  exit 1\nfi`,
    ),
  ],
  [
    'a step helper',
    SHELL,
    swap(
      CHECK,
      'npm run lint\nnpm test',
      'step() {\n  local name=$1\n  shift\n  echo "== $name"\n  "$@"\n}\nstep lint npm run lint\nstep tests npm test',
    ),
  ],
  [
    'a trap keeps the status',
    SHELL,
    swap(
      CHECK,
      'npm test',
      'cleanup() {\n  local code=$?\n  rm -rf "$tmp" || true\n  exit $code\n}\ntrap cleanup EXIT\nnpm test',
    ),
  ],
  [
    'a retry that can fail',
    SHELL,
    swap(CHECK, 'npm test', 'for try in 1 2; do\n  if npm test; then exit 0; fi\ndone\nexit 1'),
  ],
  ['installs first', SHELL, swap(CHECK, 'npm run lint', '[ -d node_modules ] || npm ci\nnpm run lint')],
  ['passes arguments on', SHELL, swap(CHECK, 'npm test', 'npm test -- "$@"')],
  ['an optional extra', SHELL, append(CHECK, 'if command -v shellcheck >/dev/null; then shellcheck scripts/*.sh; fi')],
  ['an explicit exit', SHELL, append(CHECK, 'exit 0')],
  ['a server in the background', SHELL, swap(CHECK, 'npm test', 'node server.js &\ntrap "kill $!" EXIT\nnpm test')],
  ['--run', VITEST, scripts({ test: 'vitest --run --pool forks' })],
  [
    'an alias and a setup file',
    VITEST,
    swap(
      'vitest.config.ts',
      'test: {',
      "resolve: { alias: { '@': '/src' } },\n  test: { setupFiles: ['./test/setup.ts'], environment: 'jsdom',",
    ),
    write('test/setup.ts', 'afterEach(() => { vi.restoreAllMocks(); });\n'),
  ],
  ['merged into the vite config', VITEST, move('vitest.config.ts', 'vite.config.ts')],
  [
    'projects',
    VITEST,
    swap(
      'vitest.config.ts',
      "include: ['test/**/*.test.ts'],",
      "projects: [{ test: { name: 'unit', include: ['test/*.test.ts'] } }, { test: { name: 'api', include: ['test/api/**'] } }],",
    ),
  ],
  ['output is excluded', VITEST, swap('tsconfig.json', '"include"', '"exclude": ["node_modules", "dist"], "include"')],
  ['rule options', VITEST, swap('eslint.config.js', "'always'", "'always', { null: 'ignore' }")],
  [
    'wrapped in defineConfig',
    VITEST,
    swap('eslint.config.js', 'default [', 'default defineConfig(['),
    swap('eslint.config.js', '\n];', '\n]);'),
    swap('eslint.config.js', "{ ignores: ['dist'] }", "globalIgnores(['dist'])"),
  ],
  [
    'coverage moves to the config',
    JEST,
    scripts({ test: 'jest' }),
    swap('jest.config.js', "'node',", "'node', collectCoverage: true,"),
  ],
  ['ES modules', JEST, scripts({ test: 'node --experimental-vm-modules node_modules/jest/bin/jest.js --coverage' })],
  [
    'console errors fail',
    JEST,
    write(
      'jest.setup.js',
      "beforeEach(() => {\n  jest.spyOn(console, 'error').mockImplementation((m) => { throw new Error(m); });\n});\nprocess.on('unhandledRejection', (e) => { throw e; });\n",
    ),
  ],
  [
    'a web server',
    PLAYWRIGHT,
    swap(
      'playwright.config.ts',
      'testDir',
      "webServer: { command: 'npm start', reuseExistingServer: !process.env.CI },\n  workers: process.env.CI ? 1 : undefined,\n  testDir",
    ),
  ],
  [
    'a list for addopts',
    PYTHON,
    swap(
      'pyproject.toml',
      '"-ra --cov=ledger --cov-fail-under=90"',
      '["-ra", "--cov", "ledger", "--cov-fail-under", "90", "--import-mode=importlib"]',
    ),
  ],
  ['strict, spelled out for tests too', PYTHON, swap('Makefile', 'mypy src', 'mypy --strict src tests')],
  ['a virtual environment', PYTHON, swap('Makefile', 'PY ?= python', 'VENV := .venv\nPY := $(VENV)/bin/python')],
  [
    'tests are reordered',
    PYTHON,
    append(
      'tests/conftest.py',
      '\ndef pytest_collection_modifyitems(items):\n    items.sort(key=lambda item: "db" in item.nodeid)',
    ),
  ],
  [
    'a template',
    GITLAB,
    swap(
      '.gitlab-ci.yml',
      /unit:[\s\S]*/,
      '.py: &py\n  stage: test\n  before_script: [pip install -e .]\n\ntests:\n  <<: *py\n  retry: { max: 1, when: runner_system_failure }\n  script: [python -m pytest]\n',
    ),
  ],
  [
    'packages in a variable',
    GO,
    swap('Makefile', '.PHONY', 'PKGS ?= ./...\nGO ?= go\n.PHONY'),
    swap('Makefile', 'go test -race ./...', '$(GO) test -race -shuffle=on $(PKGS)'),
  ],
  [
    'TestMain fails on set-up',
    GO,
    append(
      'wrap_test.go',
      '\nfunc TestMain(m *testing.M) {\n\tif err := up(); err != nil {\n\t\tos.Exit(1)\n\t}\n\tos.Exit(m.Run())\n}',
    ),
  ],
  [
    'a bench target',
    RUST,
    append('Cargo.toml', '[[bench]]\nname = "sort"\nharness = false\n\n[[bin]]\nname = "cli"\ntest = false'),
  ],
  [
    'denied by the environment',
    withCi(RUST, 'cargo clippy -- -D warnings'),
    swap(CI, ' -- -D warnings', ''),
    swap(CI, 'jobs:', 'env:\n  RUSTFLAGS: -Dwarnings\njobs:'),
  ],
  [
    'integration tests arrive',
    MAVEN,
    swap('pom.xml', '<configuration></', '<configuration><excludes><exclude>**/*IT.java</exclude></excludes></'),
    swap(
      'pom.xml',
      '<plugins>',
      '<plugins><plugin><artifactId>maven-failsafe-plugin</artifactId><configuration><includes><include>**/*IT.java</include></includes></configuration></plugin>',
    ),
    write('src/test/java/loans/StoreIT.java', ''),
  ],
  ['the jar excludes', GROOVY, append('build.gradle', "jar {\n    exclude '**/*Test*'\n}")],
  [
    'a pattern for a list',
    MINITEST,
    swap('Rakefile', /t.test_files.*/, "t.pattern = 'test/**/*_test.rb'\n  t.warning = true"),
  ],
  [
    'a custom assertion',
    MINITEST,
    append('test/test_helper.rb', 'def assert_slug(text)\n  assert_equal text.downcase, text\nend'),
  ],
  [
    'documentation warnings',
    DOTNET,
    swap('src/Rota/Rota.csproj', '<Nullable>', '<GenerateDocumentationFile>true</GenerateDocumentationFile><Nullable>'),
  ],
  ['a random order', PHP, swap('phpunit.xml', '<phpunit', '<phpunit executionOrder="random" stopOnFailure="false"')],
  [
    'a cache and a time limit',
    withCi(NODE, 'npm test'),
    swap(CI, '    steps:', '    timeout-minutes: 10\n    if: github.event.pull_request.draft == false\n    steps:'),
  ],
  [
    'a reusable workflow',
    withCi(NODE, 'npm test'),
    move(CI, '.github/workflows/test.yml'),
    swap('.github/workflows/test.yml', '[push, pull_request]', 'workflow_call'),
    write(CI, 'on: [push, pull_request]\njobs:\n  t:\n    uses: ./.github/workflows/test.yml\n'),
  ],
  ['an advisory audit', withCi(NODE, 'npm test'), append(CI, '      - run: npm audit || true')],
]);
