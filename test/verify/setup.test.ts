import { expect, test } from 'vitest';
import { findWeakenings } from '../../src/contract/compare.js';
import { parseContract } from '../../src/contract/parse.js';
import { RULE_LEVELS as rules } from '../../src/guards/catalogue.js';
import { contract } from '../support/project.js';
import { withChecks } from './support.js';

const read = (keys: object) => parseContract(contract(keys), { file: 'done.yaml', rules });
const PLANT = 'mkdir -p node_modules/.bin && ln -s /bin/true node_modules/.bin/runner';
const verify = [{ id: 'tests', run: 'runner' }];

test.each([
  ['npm ci', 0],
  [['pnpm', 'install', '--frozen-lockfile'], 0],
  ['npm ci && npm run build', 0],
  ['(cd "web" && yarn install) && poetry install', 0],
  ['python3 -m venv .venv\npip install -r requirements.txt -e ".[test]"\n', 0],
  ['npm install fake-runner', 1],
  ['npm ci; rm -r test', 1],
  ['npm ci && ./prepare.sh', 1],
  ['npm ci --registry=http://127.0.0.1', 1],
])('a first setup of %j has %i findings', (setup, count) => {
  expect(findWeakenings(read({}), read({ setup }), rules)).toHaveLength(count);
});

test('a first setup that plants the runner blocks until it is approved', () => {
  const repo = withChecks(verify).commit({ 'done.yaml': contract({ verify, setup: PLANT }) });
  const { code, findings } = repo.json('verify');
  expect([code, findings]).toMatchObject([1, [{ rule: 'contract-weakened', after: `setup: ${PLANT}` }]]);
  expect(repo.json(`verify --approve ${findings[0].id}`).code).toBe(0);
});

test("a task's setup cannot plant it", () => {
  const repo = withChecks(verify).commit({ 'task.yaml': contract({ setup: PLANT }) });
  expect(repo.json('verify task.yaml')).toMatchObject({
    code: 1,
    notes: expect.arrayContaining([expect.stringContaining('The setup of task.yaml is not run')]),
  });
});

test("a new check's outputs excuse neither setup nor a change out of scope", () => {
  const keys = { setup: 'sh prepare', changes: { only: ['prepare', 'done.yaml'] } };
  const tests = { id: 'tests', run: 'grep good source' };
  const repo = withChecks([tests], { source: 'bad', prepare: '' }, keys).commit({
    'done.yaml': contract({ ...keys, verify: [tests, { id: 'new', run: 'true', outputs: ['**'] }] }),
    prepare: 'echo good > source',
    other: '',
  });
  expect(repo.json('verify')).toMatchObject({
    setup: { cause: 'source-changed' },
    findings: [{ rule: 'outside-scope', path: 'other' }],
  });
});
