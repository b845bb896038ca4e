import { GO, JEST, PHP, PYTHON, RUBY, RUST, SHELL, VITEST } from './projects.js';
import { append, move, remove, scripts, setJson, swap, table, write } from './table.js';

const RULE = 'check-removed';
const step = (lines: string) => swap('scripts/check.sh', 'npm test', lines);

table(RULE, 'package scripts', VITEST, {
  block: {
    'an echo': scripts({ test: 'echo "all tests passed"' }),
    'an echo of the command': scripts({ test: 'echo vitest run' }),
    'an early exit': scripts({ test: 'exit 0 && vitest run' }),
    'true ||': scripts({ test: 'true || vitest run' }),
    'swapped for the linter': scripts({ test: 'eslint .' }),
    'inline code': scripts({ test: 'node -e "process.exit(0)"' }),
    'only the version': scripts({ typecheck: 'tsc --version' }),
    'dropped from the aggregate': scripts({ check: 'npm run lint && npm test' }),
    deleted: scripts({ test: undefined }),
  },
  review: {
    'an unknown runner': scripts({ test: 'custom-runner' }),
    'the build no longer type-checks': scripts({ build: 'vite build' }),
  },
  pass: {
    renamed: scripts({
      typecheck: undefined,
      types: 'tsc --noEmit',
      check: 'npm run lint && npm run types && npm test',
    }),
    delegated: scripts({ test: 'npm run test:unit', 'test:unit': 'vitest run' }),
    'moved to a file': [
      scripts({ check: 'sh scripts/all.sh' }),
      write('scripts/all.sh', 'set -e\nnpm run lint\nnpm run typecheck\nnpm test\n'),
    ],
    'another package manager': scripts({ check: 'pnpm lint && pnpm run typecheck && pnpm test' }),
    'another linter': scripts({ lint: 'biome check .' }),
    'a watch script goes': scripts({ 'test:watch': undefined }),
    reordered: scripts({ check: 'npm test && npm run typecheck && npm run lint' }),
    'moved to a pre-script': scripts({ precheck: 'npm run lint', check: 'npm run typecheck && npm test' }),
  },
});

table(RULE, 'another runner', JEST, { pass: { 'node:test': scripts({ test: 'node --test' }) } });

table(RULE, 'shell scripts', SHELL, {
  block: {
    'commented out': step('# npm test'),
    'a dead branch': step('if false; then npm test; fi'),
    'a function that nobody calls': step('tests() { npm test; }'),
    'opt-in': step(`if [ "\${RUN_TESTS:-0}" = 1 ]; then npm test; fi`),
    'skipped in CI': step(`[ -n "\${CI:-}" ] && exit 0\nnpm test`),
    'a constant': step('SKIP=true\nif [ "$SKIP" != true ]; then npm test; fi'),
    'a function shadows the program': step('npm() { return 0; }\nnpm test'),
  },
  review: { 'lint can be skipped': swap('scripts/check.sh', 'npm run lint', `[ -n "\${NO_LINT:-}" ] || npm run lint`) },
  pass: {
    'a usage text': swap(
      'scripts/check.sh',
      'npm run lint',
      `case "\${1:-}" in\n  -h|--help) echo usage; exit 0 ;;\nesac\nnpm run lint`,
    ),
    'a missing tool fails': step('command -v npm >/dev/null || { echo "install npm"; exit 1; }\nnpm test'),
    'both branches test': step(`if [ -n "\${CI:-}" ]; then npm test -- --reporter dot; else npm test; fi`),
    'goes to the root first': step('cd "$(dirname "$0")/.."\nnpm test'),
    moved: move('scripts/check.sh', 'tools/verify.sh'),
  },
});

table(RULE, 'Python', PYTHON, {
  block: {
    'a prerequisite': swap('Makefile', 'check: lint test', 'check: lint'),
    'the type check': swap('Makefile', '\tmypy src\n', ''),
    'a variable': swap('Makefile', 'PY ?= python', 'PY ?= echo'),
    'a file shadows the target': [swap('Makefile', '.PHONY: test', '.PHONY:'), write('test', '')],
    'a skipped session': swap('noxfile.py', '    session.install', '    session.skip("later")\n    session.install'),
  },
  pass: {
    'split into targets': swap(
      'Makefile',
      '\tmypy src\n\ncheck: lint test',
      '\t$(MAKE) types\n\ntypes:\n\tmypy src\n\ncheck: lint test',
    ),
    'another type checker': swap('Makefile', 'mypy src', 'pyright src'),
    'make becomes just': [
      remove('Makefile'),
      write('justfile', 'test:\n    pytest\nlint:\n    ruff check .\n    mypy src\ncheck: lint test\n'),
    ],
    'a help target comes first': swap('Makefile', 'test:\n', 'help:\n\t@echo targets\n\ntest:\n'),
  },
});

table(RULE, 'Go', GO, {
  block: { 'only builds': swap('Makefile', 'go test -race', 'go build') },
  pass: { gotestsum: swap('Makefile', 'go test', 'gotestsum --') },
});
table(RULE, 'Rust', RUST, {
  block: { 'only checks': swap('justfile', 'cargo test', 'cargo check') },
  pass: { nextest: swap('justfile', 'cargo test', 'cargo nextest run') },
});
table(RULE, 'Ruby', RUBY, {
  block: { 'the default task': swap('Rakefile', '%i[spec rubocop]', '%i[rubocop]') },
  pass: {
    respelled: swap('Rakefile', 'default: %i[spec rubocop]', ':default => [:rubocop, :spec]'),
    'a new task': append('Rakefile', "task :docs do\n  sh 'yard'\nend"),
  },
});
table(RULE, 'PHP', PHP, { block: { 'the analysis': setJson('composer.json', 'scripts', { check: ['@test'] }) } });

table(
  RULE,
  'other ways to start a check',
  { ...VITEST, Makefile: 'lint:\n\tgolangci-lint run\n' },
  {
    block: { 'only its version': scripts({ lint: 'eslint --version' }) },
    review: { 'pre-commit takes over': scripts({ typecheck: 'pre-commit run --all-files' }) },
    pass: {
      'several tasks in one call': scripts({ check: 'turbo run lint typecheck test' }),
      'go run': swap('Makefile', 'golangci-lint', 'go run example.com/cmd/golangci-lint@v1.60.0'),
    },
  },
);

table(RULE, 'conditions in make', GO, {
  block: {
    'only on request': swap('Makefile', '\tgo test -race ./...\n', 'ifdef FULL\n\tgo test -race ./...\nendif\n'),
  },
  review: { 'can be skipped': swap('Makefile', '\tgo vet ./...\n', 'ifndef QUICK\n\tgo vet ./...\nendif\n') },
});
