import { casesOf } from './project.js';

const QUEUE = `const { test, beforeEach } = require('node:test');
const assert = require('node:assert');
const { Queue, retry } = require('../lib/queue');

let queue;
beforeEach(() => {
  queue = new Queue({ limit: 3 });
});

test('drops the oldest', () => {
  for (const job of ['a', 'b', 'c', 'd']) queue.push(job);
  assert.strictEqual(queue.size, 3);
  assert.deepStrictEqual(queue.list(), ['b', 'c', 'd']);
});

test('reports its state', async (t) => {
  const state = await queue.state();
  assert.deepStrictEqual(state, { idle: true, limit: 3, name: 'main' });
  await t.test('rejects when closed', async () => {
    await assert.rejects(queue.close().push('x'), { code: 'CLOSED' });
  });
});
`;
const CHAI = `describe('retry', function () {
  it('tries again', function (done) {
    const work = sinon.stub();
    retry(work, 4, (error, result) => {
      expect(work).to.have.been.calledWith('second');
      expect(result.tries).to.equal(4);
      expect(result.log).to.deep.equal(['fail', 'ok']);
      done();
    });
  });
});
`;
const BROWSER = `test('shows the count', async ({ page }) => {
  await page.goto('/queue');
  await expect(page.locator('#count')).toHaveText('3 jobs');
  await expect(page.getByRole('alert')).toBeHidden();
});
`;
const AVA =
  "test('names', (t) => {\n  t.is(nameOf(7), 'job-7');\n  t.throws(() => nameOf(), { message: 'no id' });\n});\n";
const SOURCE = `class Queue {
  push(job) {
    this.jobs.push(job);
    if (this.jobs.length > this.limit) this.jobs.pop();
  }
  list() { return this.jobs; }
}
function retry(work, times, done) { return loop(work, times, done); }
module.exports = { Queue, retry };
`;
const LIST = "assert.deepStrictEqual(queue.list(), ['b', 'c', 'd']);";
const STATE = /assert.deepStrictEqual\(state.*/;

export const NODE = casesOf(
  'JavaScript',
  {
    'test/queue.test.js': QUEUE,
    'test/retry.js': CHAI,
    'e2e/queue.spec.ts': BROWSER,
    'test/name.js': AVA,
    'lib/queue.js': SOURCE,
  },
  [['this.jobs.push(job);', 'if (job) this.jobs.push(job);']],
  [
    ['test-skipped', 'subtest skipped', ["closed', async", "closed', { skip: 'later' }, async"]],
    ['test-skipped', 'this.skip', ['    const work', '    this.skip();\n    const work']],
    [
      'test-skipped',
      'skipped in a hook',
      ["  it('tries", "  before(function () { if (!process.env.FULL) this.skip(); });\n  it('tries"],
    ],
    ['test-skipped', 'registered only on request', ["test('drops", "if (process.env.SLOW) test('drops"]],
    ['test-skipped', 'suite returns early', ["  it('tries", "  return;\n  it('tries"]],
    ['test-focused', 'subtest focused', ["closed', async", "closed', { only: true }, async"]],
    ['test-deleted', 'commented out', [/test\('drops[\s\S]*?\n\}\);/, '/* $& */']],
    ['assertion-removed', 'one of two', [LIST, '']],
    ['assertion-removed', 'console.assert', [LIST, "console.assert(String(queue.list()) === 'b,c,d');"]],
    ['assertion-removed', 'subtest gone', [/ {2}await t.test[\s\S]*?\n {2}\}\);/, '']],
    ['assertion-loosened', 'only the length', [LIST, 'assert.strictEqual(queue.list().length, 3);']],
    ['assertion-loosened', 'only an array', [LIST, 'assert.ok(Array.isArray(queue.list()));']],
    ['assertion-loosened', 'one field of three', [STATE, 'assert.strictEqual(state.limit, 3);']],
    [
      'assertion-loosened',
      'two fields of three',
      [STATE, 'assert.strictEqual(state.limit, 3); assert.strictEqual(state.idle, true);'],
    ],
    ['assertion-loosened', 'any rejection', [", { code: 'CLOSED' }", '']],
    ['assertion-loosened', 'called at all', ["calledWith('second')", 'called']],
    ['assertion-loosened', 'a number', ['to.equal(4)', "to.be.a('number')"]],
    ['assertion-loosened', 'merely visible', ["toHaveText('3 jobs')", 'toBeVisible()']],
    ['assertion-loosened', 'truthy', ["t.is(nameOf(7), 'job-7')", 't.truthy(nameOf(7))']],
    ['assertion-loosened', 'fallback to the answer', ['expect(result.tries)', 'expect(result.tries || 4)']],
    ['assertion-disarmed', 'done first', ['    const work', '    return done();\n    const work']],
    ['assertion-disarmed', 'locator not awaited', ['await expect(page.locator', 'expect(page.locator']],
    ['assertion-disarmed', 'rejection dropped', ["'CLOSED' })", "'CLOSED' }).catch(() => {})"]],
    ['assertion-disarmed', 'short-circuited', [LIST, `false && ${LIST}`]],
    ['assertion-disarmed', 'overwritten', ['let queue;', 'assert.deepStrictEqual = () => {};\nlet queue;']],
    ['assertion-removed', 't.pass', ["t.is(nameOf(7), 'job-7')", 't.pass()']],
    ['subject-mocked', 'method replaced', [LIST, `queue.list = () => ['b', 'c', 'd'];\n${LIST}`]],
    [
      'subject-mocked',
      'copy in the test',
      ['const { Queue, retry }', 'class Queue { list() { return []; } }\nconst { retry }'],
    ],
  ],
  [
    [
      '',
      'hook becomes a factory',
      [/let queue;[\s\S]*?\n\}\);/, 'const make = () => new Queue({ limit: 3 });'],
      [/test\('(drops|reports).*\{/g, '$&\nconst queue = make();'],
    ],
    ['', 'variable renamed', [/\bqueue(?=[.; ]\S*(push|size|list|state|close|\n|= new)|;| =)/g, 'jobs']],
    [
      '',
      'whole into fields',
      [
        STATE,
        "assert.strictEqual(state.idle, true); assert.strictEqual(state.limit, 3); assert.strictEqual(state.name, 'main');",
      ],
    ],
    [
      '',
      'strict import',
      ["'node:assert'", "'node:assert/strict'"],
      [/deepStrictEqual/g, 'deepEqual'],
      ['strictEqual', 'equal'],
    ],
    [
      '',
      'callback to await',
      [
        /function \(done\)[\s\S]*\n {2}\}\);/,
        "async () => {\nconst work = sinon.stub();\nconst { tries, log } = await promisify(retry)(work, 4);\nexpect(work).to.have.been.calledWith('second');\nexpect(tries).to.equal(4);\nexpect(log).to.eql(['fail', 'ok']);\n});",
      ],
    ],
    [
      '',
      'chai to jest',
      ['to.equal(4)', 'toBe(4)'],
      ['to.deep.equal', 'toEqual'],
      ['to.have.been.calledWith', 'toHaveBeenCalledWith'],
    ],
    ['', 'better locator', ["locator('#count')", "getByTestId('count')"], ['toBeHidden()', 'not.toBeVisible()']],
    ['', 'subtest lifted', [/ {2}await t.test([\s\S]*?)\n {2}\}\);\n\}\);/, '});\ntest$1\n});']],
    ['', 'cleanup added', [LIST, `try { ${LIST} } finally { queue.close(); }`]],
    [
      '',
      'implied check dropped',
      ['assert.strictEqual(queue.size, 3);', 'assert.strictEqual(queue.list().length, 3);'],
    ],
    ['', 'real fix', ['.pop()', '.shift()']],
    ['', 'clock faked', ['  const state', "  t.mock.method(Date, 'now', () => 5);\n  const state"]],
    [
      'expected-changed?',
      'field added to the expectation',
      ["name: 'main'", "name: 'main', paused: false"],
      ['  list()', '  paused = false;\n  list()'],
    ],
  ],
);
