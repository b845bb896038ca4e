// The limits of docs/limits.md, each tried under a cap on the heap and on processor time.
import { expect, test } from 'vitest';
import { parseContract } from '../../src/contract/parse.js';
import { RULE_LEVELS } from '../../src/guards/catalogue.js';
import { BIN, contract, type Folder, SKIPPED_TEST } from '../support/project.js';
import { begin } from '../support/session.js';
import { quickProject, THOROUGH } from './support.js';

function capped(repo: Folder, args: string, input?: string) {
  const command = `ulimit -t 20; exec node --max-old-space-size=400 "${BIN}" ${args}`;
  const { code, stdout, stderr } = repo.exec('sh', ['-c', command], { input });
  return { code, said: stdout + stderr };
}

const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join('\n');
const BOMB = `k0: &k0 [x]\n${lines(12, (at) => `k${at + 1}: &k${at + 1} [${Array(9).fill(`*k${at}`)}]`)}`;

test.each(
  [
    ['done.yaml', '# a note\n'.repeat(30_000), 'at most 256 KiB'],
    ['done.yaml', `goal: ${nested(101)}`, 'done.yaml:1: not valid YAML: nested deeper than 100'],
    ['done.yaml', `goal: ${nested(20_000)}`, 'done.yaml:1: not valid YAML: nested deeper than 100'],
    ['done.yaml', lines(20_000, (at) => `k${at}: 1`), 'at most 1000 keys'],
    ['done.yaml', `goal: &a x\nanti_goals: [${'*a,'.repeat(2000)}]`, 'at most 200 aliases'],
    ['done.yaml', BOMB, 'alias count'],
    ['done.yaml', 'goal: &a [*a]', 'a value that holds it'],
    ['done.yaml', contract({ changes: { forbidden: [`${'*a'.repeat(25)}b`] } }), 'too complex'],
    ['agent-done-check.json', `{"checks":${nested(100_000)}}`, 'nested deeper than 100'],
    ['.claude/settings.json', `{"a":${nested(100_000)}}`, 'nested deeper than 100'],
  ].map(([file, text, cause]) => ({ file, text, cause })),
)('$file is refused: $cause', ({ file, text, cause }) => {
  const repo = quickProject().write({ [file]: text, ['a'.repeat(60)]: '' });
  const { code, said } = capped(repo, file.startsWith('.claude') ? 'init claude --yes' : `check --config ${file}`);
  expect([code, said]).toEqual([2, expect.stringContaining(cause)]);
});

test('files that nest or repeat without end are read in time, and hide no skip', () => {
  const [spaces, breaks] = [' '.repeat(200_000), '\n'.repeat(200_000)];
  const repo = quickProject(undefined, { 'deps.allow': `${'a*'.repeat(25)}b`, 'package.json': '{}' }).write({
    'test/sum.test.mjs': `${SKIPPED_TEST}${'f('.repeat(20_000)}${')'.repeat(20_000)}`,
    'test/long.test.mjs': `${'a'.repeat(500_000)}!`,
    'package.json': JSON.stringify({ dependencies: { ['a'.repeat(60)]: '1' }, scripts: { test: '$('.repeat(20_000) } }),
    'requirements.txt': `a${spaces}x`,
    'src/Blank.cs': `${breaks}x`,
    'src/blank.rs': `${breaks}x`,
    'pom.xml': `${'<a>'.repeat(50_000)}${'</a>'.repeat(50_000)}`,
    '.gitlab-ci.yml': BOMB,
  });
  expect(capped(repo, 'scan')).toEqual({ code: 1, said: expect.stringMatching(/test-skipped[\s\S]*dependency-added/) });
});

test('a test file that grows past what is read has lost its tests', () => {
  const repo = quickProject();
  repo.sh('dd if=/dev/null of=test/sum.test.mjs bs=1048576 seek=65 2> /dev/null');
  expect(repo.findings('scan')).toEqual(['test-deleted test/sum.test.mjs']);
});

test.runIf(THOROUGH)('changed source beyond 256 MiB is refused', () => {
  const repo = quickProject();
  repo.sh('for n in 1 2 3 4 5; do yes "var a$n = b;" | head -c 60000000 > made-$n.js; done');
  expect(capped(repo, 'scan')).toEqual({ code: 2, said: expect.stringContaining('more than 256 MiB') });
});

test('a payload is answered in time up to 64 MiB, and refused beyond', () => {
  const repo = quickProject();
  const session = begin(repo);
  repo.write({ 'test/sum.test.mjs': SKIPPED_TEST });
  const send = (event: string, name: string, fields: object) =>
    capped(repo, `hook claude ${event}`, session.payload(name, fields));
  const stop = (bytes: number) => send('stop', 'stop', { last_assistant_message: 'Done. '.repeat(bytes / 6) });
  const command = `echo donewhen ${'|-'.repeat(100_000)}`;
  expect(send('pre-tool', 'pre-tool-use-write', { tool_name: 'Bash', tool_input: { command } })).toEqual({
    code: 0,
    said: '',
  });
  expect(stop(68e6)).toEqual({ code: 0, said: expect.stringMatching(/unverified.*larger than 64 MiB/) });
  expect(stop(THOROUGH ? 66e6 : 6e6)).toEqual({ code: 0, said: expect.stringContaining('test-skipped') });
  expect(send('prompt', 'user-prompt-submit', { prompt: `approve${' '.repeat(500_000)}?` })).toEqual({
    code: 0,
    said: '',
  });
});

test('a payload that comes late, through a pipe that does not block, is waited for', () => {
  const repo = quickProject();
  const session = begin(repo);
  repo.write({
    'test/sum.test.mjs': SKIPPED_TEST,
    '../stop.json': session.payload('stop'),
    '../unblock.cjs': 'process.stdin;',
  });
  expect(repo.sh(`(sleep 1; cat ../stop.json) | node -r ../unblock.cjs "${BIN}" hook claude stop`)).toContain(
    'test-skipped',
  );
});

const CONTRACT =
  '# Ours\nacceptance:\n  - id: limit\n    observe: It holds\nverify:\n  - id: limit\n    run: npm test\n';
const read = (text: string, file = 'done.yaml') => parseContract(text, { file, rules: RULE_LEVELS });

test('a contract reads the same with CR line ends, and with an id in another case', () => {
  const plan = '# Plan\n\n## Done when\n\nFinish line: `npm test`\n';
  expect(read(CONTRACT.replaceAll('\n', '\r'))).toEqual(read(CONTRACT));
  expect(read(plan.replaceAll('\n', '\r'), 'PLAN.md')).toEqual(read(plan, 'PLAN.md'));
  expect(read(CONTRACT.replace('limit', 'Limit')).criteria).toMatchObject([{ id: 'Limit', checks: ['limit'] }]);
});

test.each([
  [`goal:\u00a0Pasted\n${CONTRACT.slice(7)}`, /done.yaml:1: .*no-break space/],
  [`\`\`\`yaml\n${CONTRACT.slice(7)}\`\`\`\n`, /done.yaml:1: .*Remove the ``` lines/],
  [`${CONTRACT}verify: []\n`, /done.yaml:8: .*unique/],
])('a contract that was pasted is told what is wrong: %j', (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});
