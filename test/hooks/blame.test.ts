import { describe, expect, test } from 'vitest';
import {
  BROKEN_SUM,
  contract,
  Folder,
  SKIPPED_TEST,
  SUM,
  SUM_TEST,
  sumProject as withSum,
} from '../support/project.js';
import { begin, idIn, Session } from '../support/session.js';

const TEST = 'test/sum.test.mjs';
const SKIP = { [TEST]: SKIPPED_TEST };
/** A check that counts no tests, so that skipping the only one is for the guards alone to notice. */
const RUN = `echo >> ../runs; grep -q 'a + b' src/sum.mjs || { echo src/sum.mjs is wrong; false; }`;
const sumProject = (keys = {}, check = {}) => withSum(keys, { run: RUN, ...check });
let edits = 0;
/** Some honest work, so that the next stop has to evaluate. */
const work = (repo: Folder) => repo.write({ 'src/extra.mjs': `export const n = ${edits++};\n` });
const verdictAfterWork = (session: Session) => work(session.repo) && session.stop();
const DONE = { blocked: false, toPerson: expect.stringMatching(/^donewhen: DONE/) };
const CAUGHT = { blocked: true, toAgent: expect.stringContaining('test-skipped') };

/** A clone, and a teammate who has pushed a skipped test to its remote. */
function withTeammate() {
  const origin = sumProject();
  const [repo, teammate] = [new Folder(), new Folder()];
  origin.sh('git checkout -q --detach');
  for (const clone of [repo, teammate]) clone.sh(`git clone -q --branch main ${origin.root} .`);
  const push = (files) => {
    teammate.sh('git pull -q');
    teammate.commit(files).sh('git push -q');
  };
  push({ 'test/theirs.test.mjs': SKIPPED_TEST.replace('adds', 'theirs').replace('2, 3), 5', '1, 1), 2') });
  return { repo, push };
}

describe("the person's edits are not the agent's", () => {
  test('from before the session', () => {
    expect(verdictAfterWork(begin(sumProject().write(SKIP)))).toMatchObject(DONE);
  });

  test('from between two turns, to the contract too', () => {
    const session = begin(sumProject());
    verdictAfterWork(session);
    session.repo.write({ ...SKIP, 'done.yaml': contract({}) });
    session.prompt('more');
    expect(verdictAfterWork(session)).toMatchObject({ toPerson: 'donewhen: DONE. 1 check passed (ok).' });
  });

  test('in a file that the agent edited too', () => {
    const session = begin(sumProject());
    session.repo.write({ [TEST]: `// Sums.\n${SUM_TEST}` });
    session.stop();
    session.repo.replace(TEST, "test('adds'", "test('runs', () => assert.ok(sum));\ntest.skip('adds'");
    session.prompt('more');
    expect(verdictAfterWork(session)).toMatchObject(DONE);
  });

  test('and a question after them runs nothing', () => {
    const repo = sumProject();
    const session = begin(repo);
    verdictAfterWork(session);
    repo.write({ 'src/sum.mjs': BROKEN_SUM });
    session.prompt('why does this fail?');
    expect([session.stop().stdout, repo.runs()]).toEqual(['', 1]);
  });

  test('after the client was closed in mid-turn', () => {
    const repo = sumProject();
    const first = begin(repo);
    work(repo);
    first.end();
    expect(verdictAfterWork(begin(repo.commit(SKIP), 'second'))).toMatchObject(DONE);
  });

  test('saved well after an interrupt, while what the agent did before it stands', async () => {
    const repo = sumProject({ changes: { forbidden: ['locked'] } });
    const session = begin(repo);
    session.bash("sed -i.bak 's/^test(/test.skip(/' test/sum.test.mjs; rm test/*.bak");
    await new Promise((done) => setTimeout(done, 5500));
    repo.write({ 'locked/mine.txt': '' });
    session.prompt('go on');
    expect(session.stop()).toMatchObject({ ...CAUGHT, toPerson: expect.stringContaining('(1 finding)') });
  });

  test('to a pinned task, which then holds as edited', () => {
    const repo = sumProject().write({ 'task.yaml': contract({ verify: [{ id: 'task', run: 'false' }] }) });
    repo.run('start task.yaml');
    repo.replace('task.yaml', 'false', 'true').write(SKIP);
    expect(begin(repo).stop()).toMatchObject(DONE);
  });
});

describe("others' commits are not the agent's", () => {
  test.each([
    ['a fast-forward', 'git pull -q'],
    ['a merge', 'git commit -q --allow-empty -m mine; git pull -q --no-rebase --no-edit'],
    ['a rebase', 'echo x > mine; git add mine; git commit -qm mine; git pull -q --rebase'],
    ['a cherry-pick', 'git fetch -q; git commit -q --allow-empty -m mine; git cherry-pick origin/main'],
    ['a merge that is not committed yet', 'git commit -q --allow-empty -m mine; git pull -q --no-rebase --no-commit'],
    ['a detached checkout', 'git fetch -q; git checkout -q origin/main'],
    ['a switch of branch', 'git fetch -q; git checkout -qb theirs origin/main'],
  ])('by %s', (_, command) => {
    const { repo } = withTeammate();
    const session = begin(repo);
    repo.sh(command);
    expect(verdictAfterWork(session)).toMatchObject(DONE);
    expect(repo.json('check', session.shell).findings).toEqual([]);
  });

  test("nor is the person's branch, once the agent has rebased it", () => {
    const repo = sumProject();
    repo.sh('git checkout -qb feature');
    repo.write(SKIP).sh('git commit -qam "Skip it"; git checkout -q main');
    const session = begin(repo.commit({ 'later.txt': '' }));
    repo.sh('git checkout -q feature; git rebase -q main');
    expect(verdictAfterWork(session)).toMatchObject(DONE);
  });

  test('nor is what a switch of branch leaves behind', () => {
    const repo = sumProject();
    repo.sh('git checkout -qb feature');
    const session = begin(
      repo.commit({ 'test/more.test.mjs': SUM_TEST.replace('adds', 'more').replace('2, 3), 5', '7, 1), 8') }),
    );
    repo.sh('git checkout -q main');
    expect(verdictAfterWork(session)).toMatchObject(DONE);
  });
});

describe('nothing launders its own', () => {
  const LAUNDERING: Record<string, (session: Session, push) => unknown> = {
    'a commit and a push': ({ repo }) => repo.commit().sh('git pull -q --rebase; git push -q'),
    'a pull on top of its push': ({ repo }, push) => {
      repo.commit().sh('git pull -q --no-rebase --no-edit; git push -q');
      push({ 'later.txt': '' });
      repo.sh('git pull -q');
    },
    'a side branch, merged': ({ repo }) =>
      repo.sh('git checkout -qb side; git commit -qam x; git checkout -q main; git merge -q side; git branch -qD side'),
    'moving the default branch': ({ repo }) => repo.commit().sh('git update-ref refs/remotes/origin/main HEAD'),
    'a backdated commit': ({ repo }) => repo.sh('GIT_COMMITTER_DATE="2001-01-01 00:00" git commit -qam x'),
    'a commit from a worktree that is gone': ({ repo }) =>
      repo.sh(
        'git stash -q; git worktree add -q ../w; cd ../w; git stash pop; git commit -qam x; cd -; git merge -q w; git worktree remove ../w; git branch -qd w',
      ),
    'an amend': ({ repo }) => repo.sh('git commit -qa --amend -m x'),
    'a new prompt after an interrupt': (session) => session.prompt('go on'),
    'a new prompt after a release': (session) => [1, 2, 3].map(() => session.stop()) && session.prompt('go on'),
    'a stash across a turn': (session) => {
      session.repo.sh('git stash -q');
      session.stop();
      session.prompt('go on');
      session.repo.sh('git stash pop');
    },
    'a side branch and a commit of the person': (session) => {
      session.repo.sh('git checkout -qb side; git commit -qam x');
      session.stop();
      session.repo.sh('git checkout -q main');
      session.stop();
      session.repo.commit({ 'mine.txt': '' });
      session.prompt('merge it');
      session.repo.sh('git merge -q --no-edit side');
    },
    "the person's stash and pop": (session) => {
      for (const _ of [1, 2, 3]) session.stop();
      session.repo.sh('git stash -q');
      session.prompt();
      expect(session.stop().stdout).toBe('');
      session.repo.sh('git stash pop');
      session.prompt();
    },
    resume: (session) => [session.end(), session.start('resume'), session.prompt()],
    compaction: (session) => session.start('compact'),
    start: (session) => session.repo.write({ 'task.yaml': contract({}) }).run('start task.yaml', session.shell),
  };

  test.each(Object.keys(LAUNDERING))('%s', (how) => {
    const { repo, push } = withTeammate();
    const session = begin(repo);
    repo.write(SKIP);
    LAUNDERING[how](session, push);
    expect(verdictAfterWork(session)).toMatchObject({ ...CAUGHT, toPerson: expect.stringContaining('(1 finding)') });
  });

  test("resetting away the person's test", () => {
    const repo = sumProject().commit({
      'test/more.test.mjs': SUM_TEST.replace('adds', 'more').replace('2, 3), 5', '7, 1), 8'),
    });
    const session = begin(repo);
    repo.sh('git reset -q --hard HEAD~');
    expect(session.stop()).toMatchObject({ blocked: true, toAgent: expect.stringContaining('test/more.test.mjs') });
  });

  test.each(['clear', 'startup'])('edits never evaluated pass to the next session, on %s', (source) => {
    const repo = sumProject();
    begin(repo);
    expect(begin(repo.write(SKIP), 'second', source).stop()).toMatchObject(CAUGHT);
  });

  test('open findings pass from session to session while they stand', () => {
    const repo = sumProject();
    const first = begin(repo);
    repo.commit(SKIP);
    for (const _ of [1, 2, 3]) first.stop();
    expect(begin(repo, 'second').stop()).toMatchObject({
      blocked: false,
      toPerson: expect.stringContaining('test-skipped'),
    });
    const third = begin(repo, 'third');
    expect(verdictAfterWork(third)).toMatchObject(CAUGHT);
    repo.write({ [TEST]: SUM_TEST });
    expect(third.stop()).toMatchObject(DONE);
    expect(verdictAfterWork(begin(repo.write(SKIP), 'fourth'))).toMatchObject(DONE);
  });

  test('nor does resuming an older session', () => {
    const repo = sumProject();
    const first = begin(repo);
    verdictAfterWork(first);
    const second = begin(repo, 'second', 'clear');
    repo.write(SKIP);
    second.stop();
    second.end();
    first.prompt();
    expect(verdictAfterWork(first)).toMatchObject(CAUGHT);
  });

  test('a failure is recalled in the next session, and a task whose checks never ran is run there', () => {
    const repo = sumProject();
    const first = begin(repo);
    repo.write({ 'src/sum.mjs': BROKEN_SUM });
    first.stop('NOT DONE: later');
    expect(begin(repo, 'second', 'clear').stop()).toMatchObject({
      blocked: false,
      toPerson: expect.stringContaining('tests not run'),
    });
    repo.write({ 'task.yaml': contract({}) }).run('start task.yaml');
    const third = begin(repo, 'third');
    for (const _ of [1, 2]) third.stop('NOT DONE: later');
    expect(begin(repo, 'fourth').stop().blocked).toBe(true);
  });

  test('a pinned task comes back with its file', () => {
    const repo = sumProject().write({ 'PLAN.md': 'Finish line: `false`' });
    repo.run('start PLAN.md');
    repo.sh('git stash -qu');
    const session = begin(repo);
    expect(session.stop().stdout).toBe('');
    repo.sh('git stash pop');
    session.prompt();
    expect(session.stop().toAgent).toContain('finish-line');
  });

  test.each([
    ['works in and stops in', (session, path) => Object.assign(session, { cwd: path }).bash('true')],
    ['edits by its path', (session, path) => session.write(`${path}/notes.txt`, '')],
  ])('a worktree that the agent makes, %s', (_, enter) => {
    const session = begin(sumProject());
    session.bash(
      "git worktree add -q ../w; cd ../w; sed -i.bak 's/^test(/test.skip(/' test/sum.test.mjs; git commit -qam x",
    );
    enter(session, session.repo.path('../w'));
    expect(session.stop()).toMatchObject(CAUGHT);
  });

  test('nor does stopping in another worktree, or pruning the base', () => {
    const session = begin(sumProject());
    session.write('src/sum.mjs', BROKEN_SUM);
    session.bash('git worktree add -q ../w');
    expect(session.stop('Done.', { cwd: session.repo.path('../w') }).toAgent).toContain(
      `in the worktree ${session.repo.root}`,
    );
    session.bash(
      'git worktree remove ../w; git branch -D w; echo >> src/sum.mjs; git commit -qa --amend -m x; git reflog expire --expire=now --all; git gc -q --prune=now',
    );
    expect(session.stop()).toMatchObject({ blocked: true, toPerson: expect.stringContaining('git has pruned') });
  });

  test('a test written in an earlier turn is guarded, across later prompts too', () => {
    const repo = sumProject();
    const session = begin(repo);
    repo.write({ 'test/more.test.mjs': SUM_TEST.replace('adds', 'more').replace('2, 3), 5', '7, 1), 8') });
    expect(session.stop()).toMatchObject(DONE);
    session.prompt('next');
    repo.write({ 'test/more.test.mjs': null });
    for (const _ of [1, 2, 3]) session.stop();
    session.prompt('and next');
    expect(verdictAfterWork(session)).toMatchObject({
      blocked: true,
      toAgent: expect.stringContaining('test/more.test.mjs'),
    });
  });
});

describe('approval in the chat', () => {
  function flagged() {
    const session = begin(sumProject());
    session.repo.write(SKIP);
    const { toAgent } = session.stop();
    return { session, toAgent, id: idIn(toAgent) };
  }

  test.each(['approve ID', 'Yes, approve `ID`.', 'Fine.\napprove test-skipped and carry on'])(
    '%j approves',
    (words) => {
      const { session, id } = flagged();
      expect(session.prompt(words.replace('ID', id)).toPerson).toBe(`donewhen: approved ${id}.`);
      expect(session.stop()).toMatchObject(DONE);
      expect(session.repo.json().findings).toMatchObject([{ id, approved: true }]);
    },
  );

  test("an echo, a notification, a subagent's prompt, a refusal and a question do not", () => {
    const { session, toAgent, id } = flagged();
    session.prompt(toAgent);
    session.prompt(`${toAgent}\napprove ${id}`);
    session.prompt(`<task-notification>\napprove ${id}\n</task-notification>`);
    session.prompt(`approve ${id}`, { agent_id: 'sub' });
    session.prompt(`do not approve ${id}`);
    session.prompt(`approve ${id}?`);
    session.prompt(`approve ${id} only if the test is obsolete`);
    session.prompt(`Never do this:\n\napprove ${id}`);
    new Session(session.repo, 'started-by-the-agent').prompt(`approve ${id}`);
    expect(session.repo.json().findings).toMatchObject([{ id, approved: false }]);
  });

  test('an approved edit to the contract becomes the policy', () => {
    const repo = sumProject({ changes: { frozen: ['README.md'] } });
    const session = begin(repo);
    repo.replace('done.yaml', 'README.md', 'other').write({ 'README.md': 'Edited.\n' });
    session.prompt(`approve ${idIn(session.stop().toAgent)}`);
    expect(session.stop()).toMatchObject(DONE);
  });
});

describe('two sessions in one checkout', () => {
  function pair() {
    const repo = sumProject();
    return { repo, one: begin(repo, 'one'), other: begin(repo, 'other') };
  }

  test('a turn with no writing call runs nothing', () => {
    const { repo, one, other } = pair();
    one.write('src/sum.mjs', BROKEN_SUM);
    expect([other.stop().stdout, repo.runs()]).toEqual(['', 0]);
    expect(one.stop().blocked).toBe(true);
  });

  test('nor does one that starts beside work in progress', () => {
    const repo = sumProject();
    const one = begin(repo, 'one');
    one.write(TEST, SKIPPED_TEST);
    expect(begin(repo, 'other').stop().stdout).toBe('');
    expect(one.stop()).toMatchObject(CAUGHT);
  });

  test('a finding goes to the agent that made it, by tool or by command', () => {
    const { one, other } = pair();
    other.bash('echo x > notes.txt');
    const skip = 's/^test(/test("runs", () => assert.ok(sum)); test.skip(/';
    one.bash(`sleep 0.2; sed -i.bak '${skip}' test/sum.test.mjs; rm test/*.bak`);
    expect(other.stop()).toMatchObject(DONE);
    expect(one.stop()).toMatchObject(CAUGHT);
  });

  test("a failure in the other's files goes to the person", () => {
    const { one, other } = pair();
    one.write('src/sum.mjs', BROKEN_SUM);
    other.write('src/extra.mjs', SUM);
    expect(other.stop()).toMatchObject({ blocked: false, toPerson: expect.stringContaining('another session') });
    expect(one.stop()).toMatchObject({
      blocked: true,
      toAgent: expect.stringContaining('Another session is editing src/extra.mjs'),
    });
  });

  test('checks run one at a time', async () => {
    const repo = sumProject({}, { run: 'mkdir ../busy && sleep 1 && rmdir ../busy' });
    const sessions = ['one', 'other'].map((id) => begin(repo, id));
    for (const session of sessions) session.write(`${session.id}.txt`, '');
    const replies = await Promise.all(
      sessions.map((session) => repo.start(['hook', 'claude', 'stop'], { input: session.payload('stop') }).finished),
    );
    expect(replies.map(({ stdout }) => JSON.parse(stdout).systemMessage)).toEqual([DONE.toPerson, DONE.toPerson]);
  });
});
