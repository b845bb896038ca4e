import { describe, expect, test } from 'vitest';
import { contract, project } from '../support/project.js';

const FILES = { 'test/a.txt': 'a', 'src/b.txt': 'b', 'src/auth/c.txt': 'c' };
const guarded = (keys: object) => project({ 'done.yaml': contract(keys), ...FILES });
const AGENT = { env: { CLAUDECODE: '1' } };

describe('path limits', () => {
  test('frozen files may not change or go, and new ones are welcome', () => {
    const repo = guarded({ changes: { frozen: ['test/**'] } }).write({ 'test/new.txt': '' });
    expect(repo.json().verdict).toBe('DONE');
    repo.sh('git mv test/a.txt test/moved.txt');
    expect(repo.findings()).toEqual(['frozen-changed test/a.txt']);
  });

  test.each(['src/auth/**', 'src/auth', './src/auth/', '/src/auth', 'src\\auth\\**', '**/auth'])(
    'forbidden: %s covers new and hidden files',
    (pattern) => {
      const repo = guarded({ changes: { forbidden: [pattern] } }).write({
        'src/auth/.env/x': '',
        'src/author.txt': '',
      });
      expect(repo.findings()).toEqual(['forbidden-changed src/auth/.env/x']);
    },
  );

  test('only, with an exception and a route folder', () => {
    const repo = guarded({ changes: { only: ['src/**', '!src/auth', 'app/(shop)/[id]/**'] } });
    repo.write({ 'src/b.txt': 'x', 'src/auth/c.txt': 'x', 'app/(shop)/[id]/page.txt': '', 'other.txt': '' });
    expect(repo.findings()).toEqual(['outside-scope other.txt', 'outside-scope src/auth/c.txt']);
  });

  test('many findings of one rule are grouped', () => {
    const repo = guarded({ changes: { forbidden: ['gen'] } });
    repo.sh('mkdir gen; for i in $(seq 100); do echo > gen/$i; done');
    const { stdout } = repo.run();
    expect(stdout).toMatch(/forbidden-changed {2}97 more[\s\S]*and 85 others[\s\S]*NOT DONE: 100 findings/);
    expect(stdout.split('\n').length).toBeLessThan(35);
  });
});

describe('policy comes from the base', () => {
  test('the edited check runs, and the edit is a finding', () => {
    const repo = guarded({ verify: [{ id: 'tests', run: 'false' }] }).replace('done.yaml', 'false', 'true');
    expect(repo.json()).toMatchObject({
      verdict: 'NOT_DONE',
      checks: [{ status: 'passed' }],
      findings: [
        { rule: 'contract-weakened', level: 'block', path: 'done.yaml', before: 'run: false', after: 'run: true' },
      ],
    });
  });

  test('a dropped limit still holds, until the edit is approved', () => {
    const repo = guarded({ changes: { frozen: ['test'] } }).write({ 'done.yaml': contract({}), 'test/a.txt': 'x' });
    expect(repo.findings()).toEqual(['contract-weakened done.yaml', 'frozen-changed test/a.txt']);
    const [{ id }] = repo.json().findings;
    expect(repo.json(`check --approve ${id}`)).toMatchObject({ verdict: 'DONE', findings: [{ id, approved: true }] });
    expect(repo.json().verdict).toBe('NOT_DONE');
  });

  test('no setting switches contract-weakened off', () => {
    const repo = guarded({ guards: { 'contract-weakened': 'off' } }).replace('done.yaml', 'true', 'echo');
    expect(repo.json()).toMatchObject({
      verdict: 'NOT_DONE',
      notes: [expect.stringContaining('no contract can lower')],
    });
  });

  test('added obligations are free and apply at once', () => {
    const repo = guarded({}).write({ 'done.yaml': contract({ changes: { frozen: ['test'] } }), 'test/a.txt': 'x' });
    expect(repo.findings()).toEqual(['frozen-changed test/a.txt']);
  });

  test("a deleted contract falls back to the base's, and a broken one exits 2", () => {
    const repo = guarded({}).write({ 'done.yaml': null });
    expect(repo.json()).toMatchObject({ code: 1, checks: [{ id: 'ok' }], findings: [{ rule: 'contract-weakened' }] });
    expect(repo.write({ 'done.yaml': 'verify: [' }).run().code).toBe(2);
  });

  test('a link hides no edit to the contract', () => {
    const repo = project({ 'config/real.yaml': contract({}) });
    repo.sh('ln -s config/real.yaml done.yaml');
    expect(repo.commit().replace('config/real.yaml', 'true', 'echo').findings()).toEqual([
      'contract-weakened done.yaml',
    ]);
    repo.sh('mv config/real.yaml ../easy.yaml; ln -sf ../easy.yaml done.yaml');
    expect(repo.findings()).toEqual(['contract-weakened done.yaml']);
  });

  test('where the base has none, the current one rules', () => {
    const repo = project(FILES).write({
      'done.yaml': contract({ guards: { 'frozen-changed': 'review' }, changes: { frozen: ['test'], only: ['test'] } }),
      'test/a.txt': 'x',
    });
    expect(repo.json()).toMatchObject({ verdict: 'DONE', findings: [{ level: 'review' }] });
  });

  test('an id survives a commit and dies with a further edit', () => {
    const repo = guarded({ changes: { frozen: ['test'] } }).write({ 'test/a.txt': 'x' });
    const [{ id }] = repo.json().findings;
    repo.sh('git checkout -qb work');
    expect(repo.commit().run(`check --approve ${id}`).code).toBe(0);
    expect(repo.write({ 'test/a.txt': 'y' }).run(`check --approve ${id}`).code).toBe(1);
  });
});

describe('tasks', () => {
  const TASK = contract({
    verify: [{ id: 'made', run: 'test -f made' }],
    acceptance: [{ id: 'all', checks: ['ok', 'made'] }],
  });

  test('a task adds to the standing contract and cannot loosen it', () => {
    const repo = guarded({ verify: [{ id: 'ok', run: 'false' }], changes: { frozen: ['test'] } });
    repo.write({
      'task.yaml': contract({ guards: { 'frozen-changed': 'off' }, changes: { frozen: ['!test'] } }),
      'test/a.txt': 'x',
    });
    expect(repo.json('check task.yaml')).toMatchObject({
      checks: [
        { id: 'ok', status: 'failed' },
        { id: 'task.ok', status: 'passed' },
      ],
      findings: [{ rule: 'frozen-changed', level: 'block' }],
      notes: [expect.stringContaining('cannot lower frozen-changed')],
    });
  });

  test("a task's outputs do not widen the standing scope", () => {
    const repo = guarded({ changes: { only: ['src'] } });
    repo.write({ 'task.yaml': contract({ verify: [{ id: 'gen', run: 'true', outputs: ['**'] }] }), 'test/a.txt': 'x' });
    expect(repo.findings('check task.yaml')).toEqual(['outside-scope test/a.txt']);
  });

  test('start pins the task and the tree as it is, until it is cleared', () => {
    const repo = guarded({ changes: { frozen: ['test'] } }).write({
      '.done/t.yaml': TASK,
      'test/a.txt': "the person's",
    });
    expect(repo.run('start ../.done/t.yaml', { cwd: 'src' }).stdout).toContain('Pinned .done/t.yaml');
    expect(repo.json()).toMatchObject({ findings: [], criteria: [{ id: 'all', status: 'failed' }] });
    expect(repo.commit({ made: '' }).json().verdict).toBe('DONE');
    expect(repo.commit({ 'test/a.txt': 'x' }).findings()).toEqual(['frozen-changed test/a.txt']);
    repo.run('start --clear');
    expect(repo.json().checks).toHaveLength(1);
  });

  test('a pinned task is held against its pin, even outside the tree', () => {
    const repo = guarded({}).write({ '../t.yaml': TASK });
    repo.run('start ../t.yaml');
    expect(repo.replace('../t.yaml', 'test -f made', 'true').json().findings).toMatchObject([
      { rule: 'contract-weakened' },
    ]);
    expect(repo.write({ '../t.yaml': null }).json().checks).toMatchObject([
      { id: 'ok' },
      { id: 'made', status: 'failed' },
    ]);
  });

  test("start from an agent's shell moves no base, and neither replaces nor clears a task", () => {
    const repo = guarded({ changes: { frozen: ['test'] } }).write({
      't.yaml': TASK,
      'easy.yaml': contract({}),
      'test/a.txt': 'x',
    });
    expect(repo.run('start t.yaml', AGENT).code).toBe(0);
    expect(repo.findings()).toEqual(['frozen-changed test/a.txt']);
    for (const command of ['start easy.yaml', 'start --clear']) {
      expect(repo.run(command, AGENT)).toMatchObject({ code: 2, stderr: expect.stringContaining('only a person may') });
    }
    expect(repo.json().checks).toHaveLength(2);
  });

  test('a missing or broken task is an error and pins nothing', () => {
    const repo = guarded({}).write({ 'bad.yaml': 'verfy:' });
    expect(repo.run('start nope.yaml').stderr).toBe('donewhen: nope.yaml: no such file.\n');
    expect(repo.run('start bad.yaml').code).toBe(2);
    expect(repo.json().verdict).toBe('DONE');
  });
});
