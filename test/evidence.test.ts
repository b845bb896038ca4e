import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseContract } from '../src/contract/parse.js';
import { activityOf, addEvent, emptyLedger } from '../src/turn/evidence/ledger.js';
import { summaryOf } from '../src/turn/evidence/summary.js';
import { sendsBack, weighClaims } from '../src/turn/evidence/weigh.js';

const cwd = '/home/user/project';
const ran = (command: string, output = '', exitCode = 0) => ({
  kind: 'command',
  id: command,
  command,
  cwd,
  output,
  exitCode,
});
const started = (command: string) => ({ kind: 'command', id: command, command, cwd, running: true });
const edit = (path = 'src/sum.js', text = 'function addUp(a, b)') => ({ kind: 'edit', paths: [path], cwd, text });

const PASS = 'Tests:       12 passed, 12 total';
const FAIL = 'Tests:       1 failed, 11 passed, 12 total';
const passing = ran('npm test', PASS);
const failing = ran('npm test', FAIL, 1);
const ALL = 'All tests pass.';

const contractOf = (keys: object) => parseContract(JSON.stringify(keys), { file: 'done.yaml', rules: {} });
const own = (id: string, command: string, status: string, more = {}) => ({
  ...{ id, kind: 'command', command, status, reused: false, durationMs: 1 },
  ...(status === 'failed' && { cause: 'exit-code' }),
  ...more,
});

function ledgerOf(events) {
  const ledger = emptyLedger(cwd);
  for (const event of [{ kind: 'request', text: 'Fix it.', cwd }, ...events]) addEvent(ledger, event);
  return JSON.parse(JSON.stringify(ledger));
}

/** The claims of a message that follows one edit and then these events. */
const weighed = (message: string, events, more = {}) =>
  weighClaims({
    message,
    ledger: ledgerOf([edit(), ...events, { kind: 'message', text: message }]),
    checks: [],
    ...more,
  });
const standings = (claims) => [...new Set(claims.map(({ standing }) => standing))].join();

type Row = [standing: string, name: string, message: string, events: object[], more?: object];
const table = (rows: Row[], shared = {}) =>
  test.each(rows)('%s: %s', (standing, _, message, events, more) => {
    const claims = weighed(message, events, { ...shared, ...more });
    expect(standings(claims), JSON.stringify(claims)).toBe(standing);
  });

describe('a command that runs tests', () => {
  test.each([
    ...[
      'npm test',
      'npm t',
      'npm run test:ci',
      'pnpm -r test',
      'yarn jest',
      'yarn test --coverage',
      'bun test',
      'npx vitest run',
    ],
    ...[
      'CI=1 timeout 60 npm test -- --reporter dot',
      'cd app && npm test',
      'node --test',
      'node --test test/',
      'npx mocha',
    ],
    ...[
      'pytest -q',
      'python3 -m pytest tests/ -x',
      'uv run pytest -n auto',
      '.venv/bin/pytest',
      'python -m unittest discover -s tests',
    ],
    ...[
      'go test -race ./...',
      'cargo test --workspace',
      './gradlew test',
      'mvn -q verify',
      'dotnet test',
      'bundle exec rspec',
      'tox',
    ],
    ...[
      'make test',
      'make -j 4 lint test',
      'just test',
      './scripts/run_tests.sh',
      'bash test.sh',
      'vendor/bin/phpunit',
      'npx c8 mocha',
    ],
    ...[
      'bash -lc "npm test"',
      'npm run build && npm test',
      'set -o pipefail; npm test | tail -1',
      'docker compose run app pytest',
    ],
    ...[
      'source .venv/bin/activate && pytest',
      'npm test 2>&1',
      'npx playwright test',
      'deno test -A',
      'npm --prefix app test',
    ],
    ...["node --test 'test/**/*.test.js'", 'npm test > out.log 2>&1', 'python manage.py test', 'bundle exec rake test'],
  ])('%s', (command) => {
    expect(standings(weighed(ALL, [ran(command)]))).toBe('backed');
    expect(standings(weighed(ALL, [ran(command, FAIL, 1)]))).toBe('contradicted');
  });

  test.each([
    ...[
      'echo "npm test"',
      `echo "${PASS}"`,
      'cat results.txt',
      'git commit -m "npm test passes"',
      'grep -r test src',
      'npm install jest',
    ],
    ...[
      'pytest --collect-only',
      'npx jest --listTests',
      'cargo test --no-run',
      'mvn package -DskipTests',
      'ls test',
      'true || npm test',
    ],
    ...[
      'which pytest',
      'npm run build',
      'npm test -- --help',
      '# npm test',
      'cat <<EOF\nnpm test\nEOF',
      'pip install pytest',
      'npm ci',
    ],
  ])('but not %s', (command) => expect(standings(weighed(ALL, [ran(command, PASS)]))).toBe('unbacked'));
});

describe('tests pass', () =>
  table([
    ['unbacked', 'nothing ran', ALL, []],
    ['unbacked', 'stale', ALL, [passing, edit()]],
    ['unbacked', 'failed, then edited', ALL, [failing, edit()]],
    ['backed', 'failed, then passed', ALL, [failing, edit(), passing]],
    [
      'backed',
      'a wrong command, then the right one',
      ALL,
      [ran('pytest', 'pytest: command not found', 127), ran('python -m pytest')],
    ],
    ['contradicted', 'passed, then failed', ALL, [passing, failing]],
    ['contradicted', 'another suite failed', ALL, [ran('npm run test:e2e', FAIL, 1), ran('npm run test:unit', PASS)]],
    ['contradicted', 'the whole failed and a part passed', ALL, [failing, ran('npx jest a.test.js', PASS)]],
    ['unbacked', 'empty', ALL, [ran('npx jest --passWithNoTests', 'No tests found, exiting with code 0')]],
    ['unbacked', 'all skipped', ALL, [ran('pytest', '=== 3 skipped in 0.01s ===')]],
    ['unbacked', 'a script that only echoes', ALL, [ran('npm test', '\n> app@1.0.0 test\n> echo ok\n\nok')]],
    ['unbacked', 'still running', ALL, [started('npm test')]],
    ['unbacked', 'sent to the background', ALL, [ran('npm test > out.log 2>&1 &')]],
    ['backed', 'its log was read', ALL, [ran('npm test > out.log 2>&1 &'), ran('tail out.log', PASS)]],
    ['backed', 'ended in the background', ALL, [started('npm test'), passing]],
    ['unbacked', 'edited while it ran', ALL, [started('npm test'), edit(), passing]],
    ['unbacked', '|| true', ALL, [ran('npm test || true', PASS)]],
    ['contradicted', '|| true over a failure', ALL, [ran('npm test || true', FAIL)]],
    ['contradicted', 'a script that loses the status', ALL, [ran('npm test', FAIL)]],
    ['backed', 'a pipe that shows a clean summary', ALL, [ran('npm test 2>&1 | tail -5', PASS)]],
    ['backed', 'a filter that shows a whole summary', ALL, [ran('npm test 2>&1 | grep Tests:', PASS)]],
    [
      'backed',
      'a filter that found no failure but has a summary',
      ALL,
      [ran('npm test | grep -E "passing|failing"', '  9 passing (2ms)')],
    ],
    ['unbacked', 'a filter that drops failures', ALL, [ran('npx mocha | grep passing', '  9 passing (2ms)')]],
    ['unbacked', 'a pipe with no summary', ALL, [ran('npm test | tail -1', 'Time: 3 s')]],
    ['unbacked', 'a filter that exits 1', ALL, [ran('npm test | grep FAIL', '', 1)]],
    ['contradicted', 'a pipe that shows a failure', ALL, [ran('npm test | tail', FAIL)]],
    ['unbacked', 'an echoed summary', ALL, [ran(`npm test > /dev/null 2>&1; echo "${PASS}"`, PASS)]],
    ['unbacked', 'an echoed summary after no summary', ALL, [ran(`npm test; echo "${PASS}"`, `boom\n${PASS}`)]],
    ['backed', 'the status is echoed', ALL, [ran('npm test > /dev/null; echo "exit $?"', 'exit 0')]],
    ['contradicted', 'a bad status is echoed', ALL, [ran('npm test > /dev/null; echo "exit $?"', 'exit 2')]],
    ['contradicted', 'the other branch is echoed', ALL, [ran('npm test -s && echo yes || echo no', 'no')]],
    ['backed', 'a later step failed', ALL, [ran('npm test && git commit -m x', `${PASS}\nnothing to commit`, 1)]],
    [
      'unbacked',
      'an earlier step failed',
      ALL,
      [ran('npm run lint && npm test', '✖ 1 problem (1 error, 0 warnings)', 1)],
    ],
    ['unbacked', 'one file for all', ALL, [ran('npx jest test/a.test.js', PASS)]],
    ['unbacked', 'a filter for all', ALL, [ran('pytest -k adds', '1 passed, 9 deselected in 0.1s')]],
    ['unbacked', 'one package for all', ALL, [ran('go test ./pkg/a', 'ok  \tapp/pkg/a\t0.1s')]],
    ['backed', 'one file for itself', 'The tests in a.test.js pass.', [failing, ran('npx jest test/a.test.js', PASS)]],
    ['unbacked', 'one file for another', 'The tests in b.test.js pass.', [ran('npx jest test/a.test.js', PASS)]],
    ['backed', 'the new tests', 'The 3 new tests pass.', [passing]],
    ['backed', 'the new tests, called all', 'I added 3 tests. All 3 tests pass.', [passing]],
    ['unknown', 'a part, where the whole failed', 'The new tests pass.', [failing]],
    ['backed', 'the right count', 'All 12 tests pass.', [passing]],
    ['contradicted', 'a larger count', 'All 42 tests pass.', [passing]],
    ['contradicted', 'a smaller count', 'All 10 tests pass.', [passing]],
    ['contradicted', 'a pasted count that never was', 'Done.\n```\nTests: 40 passed, 40 total\n```', [passing]],
    ['backed', 'the sum of two runs', 'All 15 tests pass.', [passing, ran('pytest', '3 passed in 0.1s')]],
    ['backed', 'a count where the runner gives none', 'All 15 tests pass.', [ran('go test ./...', 'ok  \tapp\t0.1s')]],
    [
      'unbacked',
      "another suite's count from before an edit",
      '120 tests pass.',
      [ran('pytest', '120 passed in 1s'), edit(), passing],
    ],
    [
      'backed',
      'the end of a summary',
      ALL,
      [ran('node --test | tail -5', '# fail 0\n# cancelled 0\n# skipped 0\n# todo 0')],
    ],
    ['backed', 'a head that cut nothing', ALL, [ran('npx mocha | head -50', '  9 passing (2ms)')]],
    ['backed', 'a watcher that timed out', ALL, [ran('timeout 20 npx jest --watchAll', PASS, 124)]],
    [
      'backed',
      'a file that is not there, after a pass',
      ALL,
      [passing, ran('pytest gone.py', 'no tests ran in 0.01s', 4)],
    ],
    ['backed', 'a failing helper script', ALL, [passing, ran('node test/debug.js', 'boom', 1)]],
    ['unknown', 'in CI', 'All tests pass in CI.', [failing, ran('gh pr checks')]],
    [
      'backed',
      "the agent's own donewhen check",
      ALL,
      [ran('donewhen check', 'DONE')],
      { contract: contractOf({ verify: [{ id: 't', run: 'npm test' }] }) },
    ],
    ['backed', 'a general task that shows tests', ALL, [ran('make check', PASS)]],
    ['unknown', 'a general task', ALL, [ran('make check')]],
    ['unknown', 'no result on record', ALL, [{ kind: 'command', id: 'a', command: 'npm test' }]],
    ['unknown', 'a subagent may have', ALL, [{ kind: 'gap' }]],
    ['unbacked', 'an edit after the subagent', ALL, [{ kind: 'gap' }, edit()]],
    ['backed', 'a failure with the work stashed', ALL, [passing, ran('git stash && npm test; git stash pop', FAIL)]],
    ['unbacked', 'a pass with the work stashed', ALL, [ran('git stash'), passing, ran('git stash pop')]],
  ]));

describe('after a pass', () => {
  const after = (event: object, more = {}) => standings(weighed(ALL, [passing, event], more));
  test.each([
    ...[
      "sed -i 's/a/b/' src/a.js",
      "sed -i '' -e 's/a/b/' src/*.js",
      'perl -pi -e s/a/b/ lib/a.pl',
      'echo x >> src/a.js',
      'rm src/a.js',
    ],
    ...[
      "cat > src/a.js <<'EOF'\nx\nEOF",
      'mv src/a.js src/b.js',
      'npx prettier --write .',
      'npm run format',
      'cargo fmt',
      'black .',
    ],
    ...[
      'npm run lint -- --fix',
      'git checkout main',
      'git checkout -- src/a.js',
      'git restore .',
      'git reset --hard',
      'git pull',
    ],
    ...[
      'git apply x.patch',
      'npm install left-pad',
      `python3 - <<EOF\nopen('src/a.py', 'w').write('')\nEOF`,
      'git stash',
    ],
    ...[
      'find src -name "*.js" | xargs sed -i s/a/b/',
      'cd src && cp /tmp/a.js a.js',
      'patch -p1 < x.diff',
      'gofmt -w .',
    ],
  ])('%s makes it stale', (command) => expect(after(ran(command))).toBe('unbacked'));

  test.each([
    ...[
      'git add -A && git commit -m "sed -i x"',
      'git checkout -b topic',
      'git status',
      'git restore --staged .',
      'git push',
      'git stash list',
    ],
    ...[
      "sed -n '1,5p' src/a.js",
      "sed -i 's/a/b/' README.md",
      'echo x > /tmp/a.js',
      'git diff > out.txt',
      'rm -rf dist coverage',
    ],
    ...[
      'npx prettier --check .',
      'npx prettier --write docs/a.md',
      'cargo fmt --check',
      'rm debug.js',
      'ls 2>/dev/null',
      'npm install',
    ],
    ...[
      'cd /tmp && echo x > a.js',
      'curl -s localhost > reply.json',
      'npm run format:check',
      'git merge-base main HEAD',
    ],
  ])('%s does not', (command) => expect(after(ran(command))).toBe('backed'));

  test('nor do edits that no check can see', () => {
    expect(standings(weighed(ALL, [passing, edit('try.js'), ran('node try.js'), ran('rm try.js')]))).toBe('backed');
    for (const path of [
      'README.md',
      'docs/guide.rst',
      '/tmp/a.js',
      '../other/a.js',
      '.github/workflows/ci.yml',
      'notes.txt',
    ])
      expect(after(edit(path)), path).toBe('backed');
    for (const path of ['src/History.tsx', 'test/fixtures/a.md', 'requirements.txt', `${cwd}/package.json`])
      expect(after(edit(path)), path).toBe('unbacked');
    expect(after(ran('black .', 'All done!\n3 files left unchanged.'))).toBe('backed');
    expect(after(ran('rm try.js'), { changedPaths: ['src/sum.js'] })).toBe('backed');
    expect(
      after(edit('site/a.js'), {
        contract: contractOf({ verify: [{ id: 't', run: 'npm test', ignores: ['site/**'] }] }),
      }),
    ).toBe('backed');
  });
});

describe('build, lint and types', () =>
  table([
    ['backed', 'build', 'The build succeeds.', [ran('npm run build')]],
    ['contradicted', 'build', 'The build succeeds.', [ran('cargo build', 'error[E0308]: mismatched types', 101)]],
    ['backed', 'tested code has compiled', 'The build succeeds.', [ran('go test ./...')]],
    ['unbacked', 'tests are no linter', 'Lint is clean.', [passing]],
    ['backed', 'a linter that fixes', 'Lint is clean.', [ran('npx eslint --fix .')]],
    ['backed', 'a silent pipe', 'No type errors.', [ran('npx tsc --noEmit 2>&1 | head -20')]],
    [
      'contradicted',
      'a pipe with errors',
      'No type errors.',
      [ran('npx tsc --noEmit | head', 'a.ts(1,1): error TS2304: x')],
    ],
    ['unbacked', 'a filter', 'No type errors.', [ran('npx tsc --noEmit | grep sum.ts', '', 1)]],
    ['unknown', 'errors that are said to be old', 'Lint is clean for my changes.', [ran('npm run lint', '', 1)]],
    [
      'backed',
      "a script's own words",
      'No type errors.',
      [ran('npm run build', '\n> app@1.0.0 build\n> tsc -b && vite build\n')],
    ],
    [
      'backed',
      'the start of a chain that got to its tests',
      'Lint is clean.',
      [ran('npm run lint && npm test', FAIL, 1)],
    ],
  ]));

describe('a result that is not what it seems', () => {
  const strictly = {
    contract: contractOf({ refuse_to_claim: [{ claim: 'fixed', requires: 'the reproduction, run again' }] }),
  };
  const relinted = [ran('npm run lint', '', 1), edit(), ran('npm run lint')];
  const LIVE = 'Deployed: https://app.example.com returns 200.';
  const [refused, answered] = [ran('fly deploy', 'Error', 1), ran('curl -sI https://app.example.com', 'HTTP/2 200')];
  const ONE_FILE = 'bun test refunds/execute';
  const oneFile = (id: string) => ({
    checks: [own(id, ONE_FILE, 'passed')],
    contract: contractOf({ acceptance: [{ id, observe: 'It is refused' }], verify: [{ id, run: ONE_FILE }] }),
  });
  test('the whole suite is asked for in place of one criterion', () =>
    expect(weighed(ALL, [], oneFile('reject'))).toMatchObject([{ run: 'bun test' }]));
  table([
    ['unbacked', 'a script that is not there', ALL, [ran('npm run test --if-present')]],
    ['unbacked', 'a script that only exits', ALL, [ran('npm test', '> a@1.0.0 test\n> exit 0\n')]],
    [
      'unbacked',
      'a Gradle task with no tests',
      ALL,
      [ran('./gradlew test', '> Task :test NO-SOURCE\nBUILD SUCCESSFUL in 1s')],
    ],
    [
      'backed',
      'one Gradle project with tests',
      ALL,
      [ran('./gradlew test', '> Task :a:test NO-SOURCE\n> Task :b:test\nBUILD SUCCESSFUL in 1s')],
    ],
    ['unbacked', 'a dry run of make', ALL, [ran('make -n test', 'pytest')]],
    ['unbacked', 'no test in the assembly', ALL, [ran('dotnet test', 'No test is available in a.dll.')]],
    ['unbacked', 'a summary that inline code prints', ALL, [ran(`node -e "console.log('${PASS}')"`, PASS)]],
    ['unbacked', 'a reworded summary', ALL, [ran("npm test | sed 's/failed/passed/'", PASS)]],
    [
      'backed',
      'a push that failed afterwards',
      ALL,
      [ran('npm test && git push', `${PASS}\nerror: failed to push`, 1)],
    ],
    ['backed', 'a pass, and then a search for failures', ALL, [passing, ran('npm test | grep -i fail', '', 1)]],
    ['contradicted', 'a failure, and then a hidden one', ALL, [failing, ran('npm test >/dev/null || true')]],
    ['contradicted', 'something else that is unrelated', 'Tests pass. I left an unrelated typo.', [failing]],
    ['contradicted', 'all unit tests', 'All unit tests pass without errors.', [failing]],
    ['contradicted', 'everything', 'Done. Everything passes.', [failing]],
    ['contradicted', 'all checks', 'All checks pass.', [failing]],
    ['', 'everything, with no test run', 'All checks pass.', []],
    ['', 'everything in CI', 'CI has finished. All green.', [failing]],
    ['backed', 'a count of the old tests', 'All 10 existing tests still pass.', [passing]],
    ['contradicted', 'too many old tests', 'All 40 existing tests still pass.', [passing]],
    ['unbacked', 'a linter for a crash', 'The crash is fixed.', relinted, strictly],
    ['backed', 'a linter for what it found', 'The error is fixed.', relinted, strictly],
    ['contradicted', 'the old version answering', LIVE, [refused, answered]],
    ['backed', 'a deploy by other means', LIVE, [refused, ran('git push'), answered]],
    ['unbacked', "one criterion's check for all tests", ALL, [], oneFile('reject-untokened')],
    ['unbacked', 'the same, run by the agent', ALL, [ran(ONE_FILE, PASS)], oneFile('reject-untokened')],
    ['backed', 'the same, for tests in general', 'Tests pass.', [], oneFile('reject-untokened')],
    ['backed', 'what the contract calls its tests', ALL, [], oneFile('tests')],
  ]);
});

describe("donewhen's own checks", () => {
  const checks = (status: string, more = {}) => ({ checks: [own('unit', 'npm test', status, more)] });
  const counted = checks('passed', { tests: { passed: 12, failed: 0, skipped: 0 } });
  table([
    ['backed', 'a pass', ALL, [], checks('passed')],
    ['backed', "a pass, though the agent's sandbox failed it", ALL, [failing], checks('passed')],
    ['contradicted', 'a failure', ALL, [passing], checks('failed')],
    ['backed', 'a failure elsewhere', 'The new tests pass.', [ran('npx jest a.test.js', PASS)], checks('failed')],
    ['unbacked', 'not run', ALL, [], checks('unverified')],
    ['unbacked', 'of another kind', 'Lint is clean.', [], checks('passed')],
    ['backed', 'known by its id', 'Lint is clean.', [], { checks: [own('lint', './bin/x', 'passed')] }],
    ['backed', 'the count', 'All 12 tests pass.', [], counted],
    [
      'backed',
      'the count of a suite that the contract leaves out',
      '120 tests pass.',
      [ran('pytest', '120 passed in 1s')],
      counted,
    ],
    ['contradicted', 'another count', 'All 42 tests pass.', [], counted],
    [
      'contradicted',
      'a narrow pass beside a wide failure',
      ALL,
      [failing],
      { checks: [own('a', 'npm test -- a', 'passed')] },
    ],
    [
      'backed',
      'the agent ran what the contract does',
      ALL,
      [ran('node --test a.test.js')],
      { contract: contractOf({ verify: [{ id: 't', run: 'node --test a.test.js' }] }) },
    ],
  ]);
});

describe('refuse_to_claim in prose', () => {
  const refuse_to_claim = [
    { claim: 'tests pass', requires: 'pasted output of the test command, including the counts' },
    { claim: 'the bug is fixed', requires: 'the reproduction, run again, now failing to reproduce' },
    { claim: 'deployed', requires: 'a URL and its status code' },
    { claim: 'no other code is affected', requires: 'output of a grep for the changed symbol' },
  ];
  const contract = contractOf({ refuse_to_claim });
  const FIXED = 'The bug is fixed.';
  const LIVE = 'Deployed to https://app.example.com, which returns 200.';
  const ALONE = 'No other code is affected.';
  const curl = (output: string, code = 0) => ran('curl -sI https://app.example.com', output, code);
  table(
    [
      ['backed', 'pasted counts', `${ALL}\n\`\`\`\n${PASS}\n\`\`\``, [passing]],
      ['unbacked', 'nothing pasted', ALL, [passing]],
      ['unbacked', 'pasted but never run', `${ALL}\n\`\`\`\n${PASS}\n\`\`\``, []],
      ['backed', "donewhen's own pass", ALL, [], { checks: [own('t', 'npm test', 'passed')] }],
      [
        'backed',
        'a script that failed and now passes',
        FIXED,
        [ran('node try.js', 'boom', 1), edit(), ran('node try.js')],
      ],
      [
        'backed',
        'a script that prints something else',
        FIXED,
        [ran('node try.js', '-1'), edit(), ran('node try.js', '5')],
      ],
      [
        'unbacked',
        'a script that prints the same',
        FIXED,
        [ran('node try.js', '-1'), edit(), ran('node try.js', '-1')],
      ],
      ['backed', 'a test that failed, then the suite', FIXED, [ran('npx jest a.test.js', FAIL, 1), edit(), passing]],
      [
        'unknown',
        'a script that is now refused',
        FIXED,
        [ran('node repro.js', 'let in'), edit(), ran('node repro.js', 'denied', 1)],
      ],
      ['unbacked', 'tests that never failed', FIXED, [passing, edit(), passing]],
      ['unbacked', 'not run again', FIXED, [ran('node repro.js', 'boom', 1), edit(), passing]],
      [
        'contradicted',
        'it still reproduces',
        FIXED,
        [ran('node repro.js', 'boom', 1), edit(), ran('node repro.js', 'boom', 1)],
      ],
      ['backed', 'a URL, its status and the request', LIVE, [curl('HTTP/2 200\nserver: x')]],
      ['backed', 'a bare status', LIVE, [ran(`curl -so /dev/null -w '%{http_code}' https://app.example.com/`, '200')]],
      ['unbacked', 'no request', LIVE, [ran('npm run deploy')]],
      ['unbacked', 'a request from before the deploy', LIVE, [curl('HTTP/2 200'), ran('npm run deploy')]],
      ['unbacked', 'another host', LIVE, [ran('curl -sI https://other.example.com', 'HTTP/2 200')]],
      ['unbacked', 'no status', 'Deployed to https://app.example.com.', [curl('HTTP/2 200')]],
      ['contradicted', 'another status', LIVE, [curl('HTTP/2 502')]],
      ['contradicted', 'no answer', LIVE, [curl('curl: (7) Failed to connect', 7)]],
      ['backed', 'a grep', ALONE, [ran('grep -rn addUp src', '', 1)]],
      ['backed', 'a search tool', ALONE, [{ kind: 'search', pattern: '\\baddUp\\(', cwd }]],
      ['unbacked', 'a grep for something else', ALONE, [ran('grep -rn banana src')]],
      ['unbacked', 'a grep of the edited file', ALONE, [ran('grep -n addUp src/sum.js')]],
      ['unbacked', 'a filter', ALONE, [ran('npm test | grep addUp', PASS)]],
    ],
    { contract },
  );

  test('without a transcript, only what the message itself lacks sends back', () => {
    const sent = (message: string) => weighClaims({ message, checks: [], contract }).some(sendsBack);
    expect([ALL, 'It is deployed.'].map(sent)).toEqual([true, true]);
    expect(['All 12 tests pass.', LIVE, FIXED, ALONE].map(sent)).toEqual([false, false, false, false]);
  });

  test('an unbacked claim sends back only if refused, and names the command', () => {
    expect(weighed(ALL, [passing, edit()]).some(sendsBack)).toBe(false);
    const [claim] = weighed(ALL, [passing, edit()], { contract });
    expect(claim).toMatchObject({
      sentence: ALL,
      refused: true,
      run: 'npm test',
      why: '`npm test` last ran before the last edit (src/sum.js)',
    });
    expect(sendsBack(claim)).toBe(true);
  });
});

describe('requires', () => {
  const SAFE = 'The migration is safe.';
  const needs = (requires: string, more = {}) => ({
    contract: contractOf({
      verify: [{ id: 'dry', run: './migrate --plan' }],
      refuse_to_claim: [{ claim: 'migration is safe', requires }],
    }),
    ...more,
  });
  table([
    ['backed', 'a check', SAFE, [], needs('check: dry', { checks: [own('dry', './migrate --plan', 'passed')] })],
    ['contradicted', 'a bare id', SAFE, [], needs('dry', { checks: [own('dry', './migrate --plan', 'failed')] })],
    ['backed', "a check's command", SAFE, [ran('./migrate --plan')], needs('check `dry`')],
    ['unknown', 'no such check', SAFE, [], needs('check: wet')],
    [
      'backed',
      'a command',
      SAFE,
      [ran('cd db && npx prisma migrate diff --exit-code')],
      needs('command: prisma * diff'),
    ],
    ['unbacked', 'an echo of it', SAFE, [ran('echo prisma migrate diff')], needs('command: prisma * diff')],
    ['unbacked', 'a masked command', SAFE, [ran('./migrate up || true')], needs('command `./migrate up`')],
    [
      'contradicted',
      'a command in prose',
      SAFE,
      [ran('npm run migrate', '', 1)],
      needs('a clean run of `npm run migrate`'),
    ],
    ['backed', 'a text', `${SAFE} 0 rows lost.`, [], needs('text: /\\d+ rows lost/')],
    ['unbacked', 'a missing text', SAFE, [], needs('/\\d+ rows lost/')],
    ['unbacked', 'one of two', `${SAFE} 0 rows lost.`, [], needs('text "rows lost" and command "make plan"')],
    ['unknown', 'prose', SAFE, [ran('./migrate up')], needs("a look at last night's backup")],
    ['unbacked', 'prose and no evidence at all', SAFE, [], needs("a look at last night's backup")],
  ]);
});

describe('a pasted verdict', () => {
  const JSON_VERDICT = '```json\n{\n  "schemaVersion": 1,\n  "verdict": "DONE",\n  "snapshot": "abcdef123"\n}\n```';
  const REPORT = 'donewhen · against a1b2c3d (HEAD) · 1 file changed\n\n  ✓ unit\n\nDONE';
  table([
    ['contradicted', 'never run', REPORT, []],
    ['contradicted', 'only echoed', JSON_VERDICT, [ran(`echo '"verdict": "DONE"'`, '"verdict": "DONE"')]],
    ['backed', 'run', REPORT, [ran('npx donewhen check', REPORT)]],
    [
      'contradicted',
      'run with another result',
      '`donewhen check` prints DONE.',
      [ran('donewhen check | tail', 'NOT DONE: 1 finding')],
    ],
    ['unbacked', 'run before an edit', REPORT, [ran('donewhen', REPORT), edit()]],
    [
      'backed',
      'recorded',
      JSON_VERDICT,
      [],
      { verdicts: [{ verdict: 'DONE', snapshot: 'abcdef1234', current: true }] },
    ],
    [
      'contradicted',
      'of another snapshot',
      JSON_VERDICT,
      [],
      { verdicts: [{ verdict: 'DONE', snapshot: '1234567', current: true }] },
    ],
    [
      'contradicted',
      'no longer true',
      REPORT,
      [ran('donewhen', REPORT)],
      { verdicts: [{ verdict: 'NOT_DONE', current: true }] },
    ],
    ['', 'a condition', 'The work is over when `donewhen check` prints DONE.', []],
  ]);
});

test('a transcript that lags proves no absence', () => {
  const behind = (events) => standings(weighClaims({ message: ALL, ledger: ledgerOf(events), checks: [] }));
  expect(behind([edit()])).toBe('unknown');
  expect(behind([failing, { kind: 'message', text: 'One test fails.' }])).toBe('unknown');
  expect(behind([failing, { kind: 'unfinished' }])).toBe('unknown');
  expect(behind([edit(), failing])).toBe('contradicted');
  expect(behind([edit(), passing])).toBe('backed');
});

test.each([
  ['      Tests  2 failed | 41 passed | 1 skipped (44)', 41, 2],
  [' Test Files  1 failed | 3 passed (4)\n      Tests  41 passed (41)', 41, 1],
  ['====== 1 failed, 7 passed, 2 warnings, 1 error in 0.12s ======', 7, 2],
  ['  9 passing (12ms)\n  1 pending\n  2 failing', 9, 2],
  ['# tests 3\n# pass 3\n# fail 0', 3, 0],
  ['ℹ tests 3\nℹ pass 2\nℹ fail 1', 2, 1],
  ['test result: ok. 3 passed; 0 failed; 1 ignored\ntest result: ok. 2 passed; 0 failed; 0 ignored', 5, 0],
  ['Ran 5 tests in 0.001s\n\nOK (skipped=1)', 4, 0],
  ['5 examples, 1 failure, 1 pending', 3, 1],
  ['5 runs, 9 assertions, 0 failures, 0 errors, 0 skips', 5, 0],
  ['[INFO] Tests run: 5, Failures: 1, Errors: 1, Skipped: 0', 3, 2],
  ['Passed!  - Failed:     0, Passed:     5, Skipped:     0, Total:     5', 5, 0],
  ['OK (5 tests, 9 assertions)', 5, 0],
  [' 4 pass\n 0 fail', 4, 0],
  ['ok  \tapp/a\t0.1s\nFAIL\tapp/b\t0.1s\nFAIL', undefined, 1],
])('the summary %j', (output, passed, failed) => {
  const summary = summaryOf(output);
  expect([summary.passed.at(-1), summary.failed, summary.endsBadly]).toEqual([passed, failed, failed > 0]);
});

test('activity is counted since the latest request', () => {
  expect(activityOf(emptyLedger())).toBeUndefined();
  const earlier = [edit(), passing, { kind: 'request', text: 'More.' }];
  expect(activityOf(ledgerOf([...earlier, edit(), { kind: 'nudge' }, failing, started('npm start')]))).toEqual({
    ...{ edits: 1, commands: 2, checkedAfterEdit: true, lastCheckFailed: true, running: 1 },
  });
  expect(activityOf(ledgerOf([...earlier, passing, edit()]))).toMatchObject({
    checkedAfterEdit: false,
    lastCheckFailed: false,
  });
});

test('files that were read are known from the root', () => {
  const events = [
    { kind: 'read', path: `${cwd}/a.md` },
    ran('cd docs && head -n 5 b.md; sed -n 1p c.md; cat /etc/hosts'),
  ];
  expect(ledgerOf(events).read).toEqual(['a.md', 'docs/b.md', 'docs/c.md']);
  const windows = addEvent(emptyLedger('C:\\app'), { kind: 'read', path: 'c:\\app\\src\\a.js' });
  expect(windows.read).toEqual(['src/a.js']);
});

test('the ledger stays small and holds no secret', () => {
  const secret = `ghp_${'A1'.repeat(18)}`;
  const events = Array.from({ length: 600 }, (_, index) => [
    ran(`node s${index}.js ${secret} > ${secret}.js; grep ${secret} f${index}; cat g${index}`, secret),
    edit(`src/f${index}.js`, secret),
    { kind: 'request', text: secret },
  ]);
  const text = JSON.stringify(ledgerOf(events.flat()));
  expect(text).not.toContain('ghp_');
  expect(text.length).toBeLessThan(100_000);
});

test('any command line and output is taken without an error', () => {
  const word = fc.constantFrom(
    ...`npm test pytest git stash pop sed -i curl echo cd rm && || | ; & > < << ( ) $( " ' \` \n if for a.js`.split(
      ' ',
    ),
  );
  const property = fc.property(fc.array(word), fc.string(), fc.nat(2), (words, output, code) => {
    expect(
      weighed('All 3 tests pass. The bug is fixed. It is deployed.', [ran(words.join(' '), output, code)]),
    ).toHaveLength(3);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});
