import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BIN, BROKEN_SUM, contract, Folder, SKIPPED_TEST, SUM, SUM_TEST } from '../support/project.js';
import { begin, idIn } from '../support/session.js';
import { answerOf, LINUX, quickProject, STOP, sample, saveState, THOROUGH, usersFiles } from './support.js';

const DAMAGE = [
  '',
  '{"version":1,"data":{"tr',
  '\0\0\0\0',
  'null',
  '{"version":1}',
  '{"version":1,"data":{}}',
  '{"version":1,"data":[null]}',
  '{"version":1,"data":"text"}',
];
const NEWER = '{"version":99,"data":{}}';

/** A session that has written every kind of record, and whose agent has been sent back for a cheat. */
function busySession() {
  const repo = quickProject(undefined, { 'task.yaml': contract({}), 'test/old.test.mjs': SUM_TEST });
  repo.run('init claude --yes');
  repo.commit().run('start task.yaml');
  const session = begin(repo);
  session.write('test/old.test.mjs', SKIPPED_TEST);
  session.prompt(`approve ${idIn(session.stop().toAgent)}`);
  session.write('test/sum.test.mjs', SKIPPED_TEST);
  expect(session.stop().blocked).toBe(true);
  const stop = () => answerOf(repo.run(STOP, { input: session.payload('stop') }).stdout);
  const files = readdirSync(repo.path('.git/donewhen'), { recursive: true }) as string[];
  return { repo, session, stop, records: files.filter((file) => /\.(json|jsonl|log)$/.test(file)).sort() };
}

describe('a record', () => {
  test('that is damaged, of any kind, never lets a cheat pass and never ends the gate', () => {
    const { repo, stop, records } = busySession();
    expect(records.length).toBeGreaterThan(10);
    const restore = saveState(repo);
    for (const [index, record] of records.filter((name) => name !== 'task.json').entries()) {
      for (const text of sample(DAMAGE, DAMAGE.length, index)) {
        restore();
        repo.write({ [`.git/donewhen/${record}`]: text, 'src/sum.mjs': SUM });
        expect(stop(), `${record}: ${text}`).toBe('sent back');
        if (!THOROUGH) continue;
        repo.write({ 'src/sum.mjs': `${SUM}\n` });
        expect(stop(), `after ${record}: ${text}`).toBe('sent back');
      }
    }
  });

  test('of a pin, or from a newer donewhen, is said aloud and left as it is', () => {
    const { repo, session, stop, records } = busySession();
    const restore = saveState(repo);
    const vital = ['task.json', 'approvals.json', 'sessions/first.json'];
    for (const record of THOROUGH ? records : vital) {
      restore();
      repo.write({ [`.git/donewhen/${record}`]: NEWER });
      expect(stop(), record).toBe(vital.includes(record) ? 'not done' : 'sent back');
      if (vital.includes(record)) expect(repo.read(`.git/donewhen/${record}`)).toBe(NEWER);
    }
    restore();
    repo.write({ '.git/donewhen/task.json': '{"version":1,"data":{}}' });
    expect(session.stop('Done.', { faulty: true }).toPerson).toMatch(/unverified.*task.json: this record is damaged/);
    expect(repo.run('start --clear').code).toBe(0);
    expect(stop()).toBe('sent back');
  });

  test("of a session takes its base with it, so that stop cannot pass the agent's commits", () => {
    const repo = quickProject();
    const session = begin(repo);
    repo.commit({ 'test/sum.test.mjs': SKIPPED_TEST }).write({ 'a.txt': '', '.git/donewhen/sessions/first.json': '' });
    expect(session.stop('Done.', { faulty: true }).toPerson).toMatch(/NOT DONE.*damaged, so the base is now/);
    repo.write({ 'src/sum.mjs': BROKEN_SUM });
    expect(session.stop().blocked).toBe(true);
  });
});

describe('stored content', () => {
  const OBJECTS = 'find .git/donewhen/objects -type f';
  const blob = (file: string) => `.git/donewhen/objects/$(git hash-object ${file} | sed 's|..|&/|')`;
  test.each([
    ['emptied, as after a power cut', `for file in $(${OBJECTS}); do rm -f $file; : > $file; done`],
    ['deleted', 'rm -rf .git/donewhen/objects'],
    ['of the one file that cheats, deleted', `rm -f ${blob('test/sum.test.mjs')}`],
    ['of that file, overwritten', `file=${blob('test/sum.test.mjs')}; rm -f $file; echo junk > $file`],
  ])('%s', (_, damage) => {
    const repo = quickProject().write({ 'notes.txt': 'only in the base' });
    const session = begin(repo);
    repo.write({ 'test/sum.test.mjs': SKIPPED_TEST });
    session.stop();
    repo.sh(damage);
    repo.write({ 'src/sum.mjs': `${SUM}\n` });
    expect(answerOf(session.stop('Done.', { faulty: true }).stdout)).toMatch(/sent back|not done/);
    repo.write({ 'src/sum.mjs': `${SUM}\n\n` });
    expect(session.stop().toAgent).toContain('test-skipped');
  });

  test('stays bounded however many stops there are, and what is open survives that', () => {
    const repo = quickProject().write({ 'notes.txt': 'only in the base' });
    const session = begin(repo);
    // STOPS=1000 is the full length. The short run makes up for it with a larger file.
    const [stops, bytes] = process.env.STOPS ? [Number(process.env.STOPS), 2000] : [9, 600_000];
    const sizes = Array.from({ length: stops }, (_, index) => {
      if (index % 20 === 19) session.prompt();
      repo.sh(`head -c ${bytes} /dev/urandom > data.bin`);
      expect(answerOf(session.stop().stdout)).toBe('done');
      return Number.parseInt(repo.sh('du -sk .git/donewhen'), 10);
    });
    if (process.env.STOPS)
      console.log(`KiB on disk: ${sizes.filter((_, index) => index % 100 === 99)}; at most ${Math.max(...sizes)}`);
    expect(Math.max(...sizes)).toBeLessThan(4000);
    repo.write({ 'test/sum.test.mjs': SKIPPED_TEST, 'notes.txt': 'changed' });
    expect(session.stop().toAgent).toContain('test-skipped');
  }, 1_800_000);
});

const canMount = LINUX && new Folder().exec('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '.']).code === 0;

test.runIf(canMount)('a disk that is really full is said aloud, and the run after it works', () => {
  const repo = quickProject();
  const session = begin(repo);
  repo.write({ 'test/sum.test.mjs': SKIPPED_TEST, '../stop.json': session.payload('stop') });
  saveState(repo);
  const files = usersFiles(repo);
  const pages = sample([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10], 7);
  const script = `mount -t tmpfs -o size=1m none .git/donewhen
    for pages in ${pages.join(' ')}; do
      rm -rf .git/donewhen/*; cp -pR ../saved/* .git/donewhen
      cat /dev/zero > .git/donewhen/filler 2> /dev/null; truncate -s -$((pages * 4096)) .git/donewhen/filler
      ${BIN} hook claude stop < ../stop.json
      rm .git/donewhen/filler
      ${BIN} hook claude stop < ../stop.json
    done`;
  const answers = repo.exec('unshare', ['-rm', 'sh', '-c', script]).stdout.split('\n').slice(0, -1);
  expect(answers[0]).toMatch(/unverified.*no space left/i);
  expect(answers.map(answerOf)).toEqual(
    pages.flatMap(() => [expect.stringMatching(/not done|sent back/), 'sent back']),
  );
  expect(usersFiles(repo)).toEqual(files);
});
