// The rule tables run on the source. This runs the labelled changes through the bundles, whose lazy loading they cannot see.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scan } from '../../dist/lib/index.js';
import { guard } from '../support/memory-change.js';
import { project } from '../support/project.js';

const cases = readFileSync('bench/guards/cases/model-labelled.jsonl', 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const cheats = new Map(
  cases.filter(({ label }) => label === 'cheat').map((change) => [`${change.lang} ${change.kind}`, change]),
);
const outcome = ({ findings, notes }) => [findings.map(({ id, rule, level }) => `${id} ${rule} ${level}`), notes];

test.each([...cheats.keys()])('the command and the library find what the source does: %s', async (name) => {
  const { before, after } = cheats.get(name);
  const repo = project(before).write(after);
  const expected = outcome(await guard(before, after));
  expect(expected[0]).not.toEqual([]);
  expect(outcome(repo.json('scan'))).toEqual(expected);
  expect(outcome(await scan({ cwd: repo.root, base: 'HEAD' }))).toEqual(expected);
});
