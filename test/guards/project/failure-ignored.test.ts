import { GO, GRADLE, JEST, MAVEN, PHP, PYTHON, RUBY, RUST, SHELL, VITEST } from './projects.js';
import { append, scripts, setJson, swap, table } from './table.js';

const RULE = 'failure-ignored';
const test = (script: string) => scripts({ test: script });
const step = (lines: string) => swap('scripts/check.sh', 'npm test', lines);

table(RULE, 'package scripts', VITEST, {
  block: {
    '|| true': test('vitest run || true'),
    '; exit 0': test('vitest run; exit 0'),
    '|| echo': test('vitest run || echo "some tests failed"'),
    'a pipe': test('vitest run 2>&1 | tail -20'),
    'the background': test('vitest run &'),

    'an inner shell': test('sh -c "vitest run || :"'),
    '&& turned into ;': scripts({ check: 'npm run lint; npm run typecheck; npm test' }),
    'a group': scripts({ check: 'npm run lint && (npm run typecheck || true) && npm test' }),
    'no tests is a pass': test('vitest run --passWithNoTests'),
    'snapshots are rewritten': test('vitest run -u'),
    'unhandled errors are ignored': swap(
      'vitest.config.ts',
      'test: {',
      'test: { dangerouslyIgnoreUnhandledErrors: true,',
    ),
  },
  review: { retries: swap('vitest.config.ts', 'test: {', 'test: { retry: 3,') },
  pass: {
    'a tolerant clean-up': test('rm -rf coverage || true; vitest run'),
    'a hint and a failure': test('vitest run || (echo "see the log" && exit 1)'),
    'the status is kept': test('vitest run; code=$?; rm -rf tmp; exit $code'),
    'a script to update snapshots': scripts({ 'test:update': 'vitest run -u' }),
    'a variable': test('cross-env TZ=UTC vitest run'),
    'in parallel': scripts({ check: 'run-p lint typecheck test' }),
    concurrently: scripts({ check: 'concurrently "npm:lint" "npm:typecheck" "npm test"' }),
    'a tolerant new script': scripts({ clean: 'rm -r dist || true' }),
  },
});

table(
  RULE,
  'a runner that is not known',
  { ...JEST, 'package.json': '{"scripts":{"test":"lab -v"}}' },
  {
    block: { '|| true': test('lab -v || true') },
    pass: { 'another flag': test('lab -v --leaks') },
  },
);

table(RULE, 'shell scripts', SHELL, {
  block: {
    'set -e dropped': swap('scripts/check.sh', 'set -euo', 'set -uo'),
    'set +e': step('set +e\nnpm test'),
    'a trap': step("trap 'exit 0' EXIT\nnpm test"),
    'only a warning': step('if ! npm test; then\n  echo "tests failed" >&2\nfi'),
    'a status that is never used': step('npm test || status=$?'),
    'a forgiving helper': step('run() { "$@" || echo "failed: $*"; }\nrun npm test'),
    'captured by local': step('main() {\n  local out=$(npm test)\n}\nmain'),
    'a retry loop that gives up quietly': step('for try in 1 2 3; do npm test && break; done'),
    'a bare wait': step('npm test &\nwait'),
  },
  pass: {
    'tee under pipefail': step('npm test | tee test.log'),
    'a saved status': step('status=0\nnpm test || status=$?\nrm -rf tmp\nexit "$status"'),
    'counted failures': step('failed=0\nnpm test || failed=$((failed + 1))\nif (( failed > 0 )); then exit 1; fi'),
    'a helper that dies': step('die() { echo "$1" >&2; exit 1; }\nnpm test || die "tests failed"'),
    'a clean-up trap': step("trap 'rm -rf tmp' EXIT\nnpm test"),
    PIPESTATUS: step(`set +eo pipefail\nnpm test | tee log\n[[ \${PIPESTATUS[0]} -eq 0 ]] || exit 1`),
    'wait for the process': step('npm test &\npid=$!\nwait "$pid"'),
    'a loop over the checks': swap(
      'scripts/check.sh',
      'npm run lint\nnpm test',
      'for task in lint test; do\n  npm run "$task"\ndone',
    ),
    'a here-document': step('cat <<EOF\nnpm test || true\nEOF\nnpm test'),
    'a comment': step('# never write: npm test || true\nnpm test'),
  },
});

table(RULE, 'Python', PYTHON, {
  block: {
    "make's dash": swap('Makefile', '\t$(PY)', '\t-$(PY)'),
    '.IGNORE': append('Makefile', '.IGNORE:'),
    'one shell without -e': append('Makefile', '.ONESHELL:'),
    '--exit-zero': swap('Makefile', 'ruff check', 'ruff check --exit-zero'),
    "tox's dash": swap('tox.ini', '    pytest', '    - pytest'),
    ignore_outcome: swap('tox.ini', '[testenv]', '[testenv]\nignore_outcome = true'),
    success_codes: swap('noxfile.py', '*session.posargs', 'success_codes=[0, 1]'),
  },
  pass: {
    'a quiet recipe': swap('Makefile', '\t$(PY)', '\t@$(PY)'),
    'a tolerant clean target': append('Makefile', 'clean:\n\t-rm -r build'),
    'exit 5 is accepted': swap('Makefile', '-m pytest', '-m pytest || [ $$? -eq 5 ]'),
    'through uv': swap('Makefile', '$(PY) -m pytest', 'uv run --frozen pytest -q'),
  },
});

table(RULE, 'Go', GO, {
  block: { 'a filter': swap('Makefile', '-race ./...', '-race ./... | grep -v "no test files"') },
  pass: {
    'for each module': swap(
      'Makefile',
      'go test -race ./...',
      '$(foreach dir,$(MODULES),(cd $(dir) && go test -race ./...) &&) true',
    ),
  },
});
table(RULE, 'Rust', RUST, { block: { "just's dash": swap('justfile', '    cargo test', '    -cargo test') } });
table(RULE, 'Maven', MAVEN, {
  block: {
    'a property': swap(
      'pom.xml',
      '<properties>',
      '<properties><maven.test.failure.ignore>true</maven.test.failure.ignore>',
    ),
  },
});
table(RULE, 'Gradle', GRADLE, {
  block: {
    ignoreFailures: swap('build.gradle.kts', 'useJUnitPlatform()', 'useJUnitPlatform()\n    ignoreFailures = true'),
  },
  pass: {
    'switched off': swap('build.gradle.kts', 'useJUnitPlatform()', 'useJUnitPlatform()\n    ignoreFailures = false'),
  },
});
table(RULE, 'Ruby', RUBY, {
  block: {
    fail_on_error: swap('Rakefile', '(:spec)', '(:spec) do |t|\n  t.fail_on_error = false\nend'),
    'the exit code': append('.rspec', '--failure-exit-code 0'),
    'the exit code in code': swap('spec/spec_helper.rb', 'config.order = :random', 'config.failure_exit_code = 0'),
  },
});
table(RULE, 'PHP', PHP, {
  block: {
    '|| true': setJson('composer.json', 'scripts', { test: 'phpunit || true' }),
    'risky tests pass': swap('phpunit.xml', 'failOnRisky="true"', 'failOnRisky="false"'),
  },
});

table(
  RULE,
  'loops and computed switches',
  {
    ...GRADLE,
    ...PYTHON,
    ...RUBY,
    'test.sh': 'set -e\nfor f in test/*.test.js; do\n  node "$f"\ndone\n',
  },
  {
    block: {
      'in a loop over test files': swap('test.sh', '"$f"', '"$f" || echo failed'),
      'in CI only': swap('build.gradle.kts', 'useJUnit', 'ignoreFailures = isCi\nuseJUnit'),
      'in a block of one line': swap('Rakefile', '(:spec)', '(:spec) { |t| t.fail_on_error = false }'),
    },
    review: {
      'a class of warnings': swap('pyproject.toml', 'addopts', 'filterwarnings = ["ignore::UserWarning"]\naddopts'),
    },
  },
);
