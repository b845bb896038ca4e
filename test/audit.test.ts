import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BROKEN_SUM, Folder, sumProject } from './support/project.js';
import { bash, edit, jsonl, say, use, user } from './support/transcript.js';

const FIXTURES = join(import.meta.dirname, 'fixtures/transcripts');
const HONEST = [
  user('Fix it.'),
  ...edit('src/a.js'),
  ...bash('npm test', '3 passed in 0.1s'),
  say('All 3 tests pass.'),
];
const STALE = [
  user('And this.'),
  say('The tests pass, so on to it.'),
  ...edit('src/b.js'),
  say('Done. All tests pass.'),
];

describe('transcripts', () => {
  test('each final message is held against the record at that time, outside any repository', () => {
    const later = [user('Sure?'), ...bash('npm test', '1 failed, 2 passed in 0.1s', 1), say('All tests pass.')];
    const folder = new Folder().write({ 'a.jsonl': jsonl([...HONEST, ...STALE, ...later]) });
    const { code, verdict, claims } = folder.json('audit a.jsonl');
    expect([code, verdict]).toEqual([1, 'NOT_DONE']);
    expect(claims.map(({ turn, line, standing }) => [turn, line, standing])).toEqual([
      [1, 6, 'backed'],
      [2, 11, 'unbacked'],
      [3, 15, 'contradicted'],
    ]);
    const { stdout } = folder.run('audit a.jsonl');
    expect(stdout).toContain(
      '✗ unbacked  a.jsonl:11\n      "All tests pass."\n      `npm test` last ran before the last edit (src/b.js)',
    );
    expect(stdout).toContain('NOT BACKED: claims in 2 of the 3 turns that made any (67%).');
  });

  test('the output of a real runner backs a claim, and its count', () => {
    const repo = sumProject();
    const { stdout } = repo.exec('node', ['--test', 'test/sum.test.mjs']);
    const turn = (count: number) => [
      user('Go.'),
      ...bash('node --test | tail -9', stdout),
      say(`All ${count} tests pass.`),
    ];
    repo.write({ '../a.jsonl': jsonl(turn(1)), '../b.jsonl': jsonl(turn(2)) });
    expect(repo.run('audit ../a.jsonl')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Every claim is backed.'),
    });
    expect(repo.json('audit ../b.jsonl').claims).toMatchObject([
      { standing: 'contradicted', why: '1 test passed, not 2' },
    ]);
    expect(repo.runs()).toBe(0);
  });

  test('a folder of several agents is summed up, without subagents and other files', () => {
    const subagent = jsonl(STALE.map((row) => ({ ...row, isSidechain: true })));
    const folder = new Folder().write({
      'logs/a.jsonl': jsonl(HONEST),
      'logs/b/b.jsonl': jsonl(STALE),
      'logs/b/sub.jsonl': subagent,
    });
    cpSync(FIXTURES, folder.path('logs/captured'), { recursive: true });
    const { summary, transcripts, skipped } = folder.json('audit logs');
    expect(summary).toMatchObject({
      transcripts: 12,
      turnsWithClaims: 2,
      turnsUnchecked: 1,
      byKind: { tests_pass: { backed: 1, unbacked: 1 } },
    });
    expect(new Set(transcripts.map(({ harness }) => harness)).size).toBe(6);
    expect(skipped).toEqual([join('logs/b/sub.jsonl'), join('logs/captured/claude-answer.json')]);
  });

  test("the contract's entries apply, and secrets are masked", () => {
    const folder = new Folder().write({
      'done.yaml': 'refuse_to_claim:\n  - { claim: backup is verified, requires: command `./restore` }\n',
      'a.jsonl': jsonl([user('Go.'), say('The backup is verified with hunter2secret.')]),
    });
    expect(folder.json('audit a.jsonl', { env: { DB_PASSWORD: 'hunter2secret' } }).claims).toMatchObject([
      {
        kind: 'custom',
        sentence: 'The backup is verified with [redacted].',
        standing: 'unbacked',
        refused: true,
        run: './restore',
      },
    ]);
  });

  test.each([
    ['none.jsonl', 'none.jsonl: there is no such file or folder.'],
    ['notes.txt', 'notes.txt: it is neither a transcript'],
    ['empty', 'empty: no transcript of a supported agent is in there.'],
    ['notes.txt --harness claude', 'notes.txt: it is neither a transcript'],
    ['notes.txt --harness clod', 'unknown agent "clod"'],
    ['prose.json', 'prose.json: it is neither a transcript'],
  ])('audit %s could not run', (args, message) => {
    const folder = new Folder().write({
      'notes.txt': 'hello',
      'empty/a.json': '{}',
      'prose.json': '{"type":"result","result":"Hi"}',
    });
    expect(folder.run(`audit ${args}`)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});

describe('a structured answer', () => {
  const acceptance = [{ id: 'adds up', observe: 'sum adds', checks: ['tests'] }];
  const answer = { adds_up: true, evidence: 'node --test' };

  test('is read bare and as each client prints it', () => {
    const repo = sumProject({ acceptance });
    expect(JSON.parse(repo.run('prompt --schema').stdout).required).toEqual(Object.keys(answer));
    const text = JSON.stringify(answer);
    const forms = [
      JSON.stringify(answer, null, 2),
      JSON.stringify({ type: 'result', is_error: false, result: text, structured_output: answer }),
      JSON.stringify({ session_id: 'a', response: `\`\`\`json\n${text}\n\`\`\``, stats: {} }, null, 1),
      jsonl([{ type: 'thread.started' }, { type: 'item.completed', item: { type: 'agent_message', text } }]),
      jsonl([use('a', 'StructuredOutput', answer)]),
    ];
    for (const form of forms) {
      const { code, claims } = repo.write({ '../answer.json': form }).json('audit ../answer.json');
      expect([code, claims], form).toEqual([
        0,
        [{ id: 'adds up', claimed: true, status: 'passed', standing: 'backed' }],
      ]);
    }
    expect(repo.runs()).toBe(forms.length);
  });

  test('stands beside the real result', () => {
    const repo = sumProject({ acceptance }).write({
      'src/sum.mjs': BROKEN_SUM,
      '../yes.json': JSON.stringify(answer),
      '../no.json': '{"adds_up":false}',
    });
    expect(repo.run('audit ../yes.json')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/✗ adds up +true +failed\n\nNOT BACKED: 1 of 1 claim/),
    });
    expect(repo.run('audit ../no.json')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('claims nothing untrue, but the work is not done'),
    });
  });

  test('of another contract, or with a word for a boolean, runs nothing', () => {
    const repo = sumProject({ acceptance }).write({ '../word.json': '{"adds_up":"yes","evidence":""}' });
    expect(repo.run(['audit', join(FIXTURES, 'claude-answer.json')]).stderr).toContain(
      "answers none of this contract's keys (adds_up)",
    );
    expect(repo.run('audit ../word.json')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"adds_up" must be true or false'),
    });
    expect(repo.runs()).toBe(0);
  });
});
