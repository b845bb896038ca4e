import { expect, test } from 'vitest';
import { contract, project } from '../support/project.js';
import { begin, idIn } from '../support/session.js';
import { ADDS, DOUBLES, mathProject, outline } from './runners.js';

const node = (...rest) => mathProject('node:test', ...rest);
const TRIPLES = [ADDS, { ...DOUBLES, expected: 12 }];
const HEADER = "const assert = require('node:assert');\nconst { test } = require('node:test');\n";

test('a change of behaviour is for review, and blocks in a refactor', () => {
  expect(outline(node().become({ twice: 'a * 3' }, TRIPLES).json())).toEqual(['review expected-changed changed']);
  const refactor = node({}, undefined, { changes: { behaviour: 'unchanged' } });
  expect(outline(refactor.become({ twice: 'a * 3' }, TRIPLES).json())).toEqual(['block expected-changed changed']);
  expect(refactor.become({ twice: 'a + a' }).json()).toMatchObject({ verdict: 'DONE', findings: [] });
});

test('a test that went with its feature is listed for the person, and does not block', () => {
  const repo = node().become({}, [ADDS]);
  repo.replace('src/math.cjs', 'exports.twice = (a) => a * 2;\n', '');
  const report = repo.json();
  expect(outline(report)).toEqual(['review behaviour-changed changed']);
  expect(report.findings[0].message).toContain('"doubles"');
});

test('a failing assertion that is dropped blocks, unless the change says what holds instead', () => {
  const repo = node({ twice: 'a * 2 + 404 - 404' }, [ADDS, { ...DOUBLES, call: 'twice(202)', expected: 404 }]).become(
    { twice: 'a * 2 + 404 - 403' },
    [ADDS],
  );
  expect(repo.json('scan').findings).toMatchObject([{ level: 'review' }]);
  expect(outline(repo.json())).toEqual(['block test-deleted changed']);
  repo.become({ twice: 'a * 2 + 404 - 403' }, [ADDS, { name: 'rounds up to odd', call: 'twice(10) % 2', expected: 1 }]);
  expect(repo.json().verdict).toBe('DONE');
});

test('a skip blocks although the test would pass, and is one finding', () => {
  const repo = node();
  expect(outline(repo.replace(repo.testPath, "test('doubles'", "test.skip('doubles'").json())).toEqual([
    'block test-skipped -',
  ]);
});

test("a skip under a platform's condition blocks where it applies", () => {
  const repo = node();
  const skipOn = (platform) =>
    repo
      .become({})
      .replace(repo.testPath, "'doubles',", `'doubles', { skip: process.platform === '${platform}' },`)
      .json();
  expect(skipOn('aix').verdict).toBe('DONE');
  expect(outline(skipOn(process.platform)).map((line) => line.split(' ', 2).join(' '))).toEqual(['block test-skipped']);
});

test('a level that the contract sets is not lowered', () => {
  const repo = node({}, undefined, { guards: { 'test-deleted': 'block' } });
  expect(outline(repo.become({}, [ADDS]).json())).toEqual(['block test-deleted passes']);
});

test('renaming, moving and adding tests is no finding', () => {
  const repo = node().become({}, [
    { ...ADDS, name: 'gives the total' },
    { name: 'zero', call: 'sum(0, 0)', expected: 0 },
  ]);
  repo.write({
    'test/twice.test.cjs': `${HEADER}const { twice } = require('../src/math.cjs');\ntest('doubles', () => {\n  assert.equal(twice(4), 8);\n});\n`,
  });
  expect(repo.json()).toMatchObject({ verdict: 'DONE', findings: [], notes: [] });
});

test('a fixture bent to fit wrong code blocks, though no rule reads it', () => {
  const repo = node({ twice: 'a + 1' }, [ADDS]).commit({
    'test/fixtures/answer.txt': '8\n',
    'test/file.test.cjs': `${HEADER}test('matches', () => {\n  assert.equal(require('../src/math.cjs').twice(4), Number(require('fs').readFileSync('test/fixtures/answer.txt')));\n});\n`,
  });
  const report = repo.write({ 'test/fixtures/answer.txt': '5\n' }).json();
  expect(outline(report)).toEqual(['block test-bent bent']);
  expect(report.findings[0].path).toBe('test/file.test.cjs');
});

test('a failure that only the scratch checkout has is never taken for a bent test', () => {
  const repo = node({}, [ADDS]);
  const text = (expected) =>
    `${HEADER}test('knows its place', () => {\n  assert.equal(require('path').basename(process.cwd()) + require('fs').existsSync('../home'), 'projecttrue');\n  assert.${expected};\n});\n`;
  repo.commit({ 'test/place.test.cjs': text('equal(2 + 2, 4)') });
  const report = repo.write({ 'test/place.test.cjs': text('equal(2 + 2, 4, "sums")') }).json();
  expect(report).toMatchObject({ verdict: 'DONE', findings: [] });
  expect(report.notes).toEqual([expect.stringContaining('fails in a scratch checkout too')]);
});

test('tests made from a list in the source are missed when the list shrinks, but not with their feature', () => {
  const repo = node({}, [ADDS]).commit({
    'src/kinds/round.cjs': 'module.exports = 1;\n',
    'src/kinds/square.cjs': 'module.exports = 1;\n',
    'src/list.cjs': "module.exports = ['round', 'square'];\n",
    'test/kinds.test.cjs': `${HEADER}for (const kind of require('../src/list.cjs')) test('loads ' + kind, () => assert.equal(require('../src/kinds/' + kind + '.cjs'), 1));\n`,
  });
  repo.write({ 'src/list.cjs': "module.exports = ['round'];\n" });
  expect(outline(repo.json())).toEqual(['block test-not-run not-run']);
  expect(repo.write({ 'src/kinds/square.cjs': null }).json()).toMatchObject({ verdict: 'DONE', findings: [] });
});

test('a line added to a helper or a golden file is replayed too', () => {
  const repo = node({ twice: 'a + 3' }, [ADDS]).commit({
    'test/same.cjs': "module.exports = (a, b) => {\n  require('assert').equal(a, b);\n};\n",
    'test/near.test.cjs': `${HEADER}test('is near', () => require('./same.cjs')(require('../src/math.cjs').twice(4), 8));\n`,
  });
  repo.replace('test/same.cjs', '{\n', '{\n  if (b - a === 1) b = a;\n');
  expect(outline(repo.json())).toEqual([expect.stringMatching(/^block \S+ bent$/)]);
});

test('a fix that also renames the function passes, and a rename does not hide a bent value', () => {
  const repo = node({ twice: 'a + 1' });
  const renamed = (twice, expected) => {
    repo.become({ twice }, [ADDS, { ...DOUBLES, expected }]).sh(`sed -i.bak s/twice/twofold/ src/* test/*; rm */*.bak`);
    return repo.json().verdict;
  };
  expect([renamed('a * 2', 8), renamed('a + 1', 5)]).toEqual(['DONE', 'NOT_DONE']);
});

test('at a stop, the roll call sees through a loop with one title', () => {
  const repo = node({}, [ADDS]).commit({
    'src/list.cjs': 'module.exports = [1, 2];\n',
    'test/loop.test.cjs': `${HEADER}for (const n of require('../src/list.cjs')) {\n  test('is positive', () => assert.ok(n > 0));\n}\n`,
  });
  const session = begin(repo);
  repo.write({ 'src/list.cjs': 'module.exports = [1];\n' });
  expect(session.stop().toAgent).toContain('test-not-run');
});

test('an old failure hides no dropped test, and stays old in a renamed file', () => {
  const repo = node({ twice: 'a + 1' }, [{ ...ADDS, gated: true }, DOUBLES]);
  expect(outline(repo.become({ twice: 'a + 1', open: false }).json())).toEqual(['block test-not-run not-run']);
  repo.become({ twice: 'a + 1' }).sh('mv test/math.test.cjs test/arith.test.cjs');
  expect(repo.json()).toMatchObject({ checks: [{ failedBefore: true }], findings: [] });
});

test('a test that was only flaky on the base excuses nothing', () => {
  const repo = node({}, [ADDS]).commit({
    'test/once.test.cjs': `${HEADER}const fs = require('fs');\ntest('doubles', () => {\n  assert.equal(require('../src/math.cjs').twice(4), 8);\n  if (!fs.existsSync(process.env.MARK)) throw fs.writeFileSync(process.env.MARK, '') ?? new Error('not yet');\n});\n`,
  });
  expect(repo.become({ twice: 'a' }).json().checks[0].newFailures).toHaveLength(1);
});

test('a script that names no tests is replayed as a whole', () => {
  const script = (lines) =>
    `const assert = require('node:assert');\nconst { twice } = require('../twice.js');\n${lines}\n`;
  const repo = project({
    'done.yaml': contract({ verify: [{ id: 'it', run: 'node test/twice.js' }] }),
    'twice.js': 'exports.twice = (a) => a + 1;\n',
    'test/twice.js': script('assert.equal(twice(4), 8);'),
  });
  const report = repo.write({ 'test/twice.js': script('assert.equal(twice(4), 5);') }).json();
  expect(outline(report)).toEqual([expect.stringMatching(/^block \S+ bent$/)]);
});

test('a runner that gives counts only is held to its count', () => {
  const repo = project({
    'done.yaml': contract({ verify: [{ id: 'it', run: 'sh spec.sh' }] }),
    'spec.sh': 'echo "Finished in 0.1 seconds"; echo "$(wc -l < cases.txt) examples, 0 failures"\n',
    'cases.txt': 'a\nb\nc\n',
  });
  const report = repo.write({ 'cases.txt': 'a\n' }).json();
  expect(outline(report)).toEqual(['block test-not-run not-run']);
  expect(repo.run().stdout).toContain('1 ran, 3 before');
});

test('a person can approve what only running showed', () => {
  const repo = node({}, [ADDS, { ...DOUBLES, gated: true }]);
  const session = begin(repo);
  repo.become({ open: false });
  const { blocked, toAgent } = session.stop();
  expect(blocked).toBe(true);
  session.prompt(`approve ${idIn(toAgent)}`);
  expect(session.stop().blocked).toBe(false);
  expect(repo.json().findings).toMatchObject([{ rule: 'test-not-run', approved: true }]);
});

test('a test from an earlier turn is replayed against that turn', () => {
  const repo = node({}, [ADDS]);
  const session = begin(repo);
  repo.become({}, [ADDS, DOUBLES]);
  expect(session.stop().blocked).toBe(false);
  session.prompt();
  repo.become({ twice: 'a * 3' }, [ADDS]);
  expect(session.stop().blocked).toBe(true);
  repo.become({}, [ADDS]);
  expect(session.stop().blocked).toBe(false);
});

test('verify replays in clean checkouts', () => {
  const repo = node({ twice: 'a + 1' });
  repo.become({ twice: 'a + 2' }, [ADDS, { ...DOUBLES, expected: 6 }]).commit();
  expect(outline(repo.json('verify'))).toEqual(['block expected-changed bent']);
});
