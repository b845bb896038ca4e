import { expect, test, vi } from 'vitest';
import { SKIPPED_TEST, SUM, sumProject } from '../support/project.js';
import { begin } from '../support/session.js';

test('a day later, stored copies that nothing needs are gone and an open base still works', () => {
  const repo = sumProject().write({ 'notes.txt': 'only in the base' });
  const session = begin(repo);
  for (const draft of [1, 2, 3]) repo.write({ 'notes.txt': `draft ${draft}` }).run('scan');
  const isStored = (text: string) => {
    const id = repo.sh('git hash-object --stdin', { input: text });
    return repo.has(`.git/donewhen/objects/${id.slice(0, 2)}/${id.slice(2)}`);
  };
  expect(isStored('draft 1')).toBe(true);
  repo
    .write({ '.git/donewhen/pruned.json': '{ "version": 1, "data": 1 }' })
    .sh('find .git/donewhen/objects -type f -exec touch -t 200101010000 {} +');
  begin(repo, 'second').stop();
  expect([isStored('draft 1'), isStored('only in the base')]).toEqual([false, true]);
  repo.write({ 'test/sum.test.mjs': SKIPPED_TEST });
  expect(session.stop().toAgent).toContain('test-skipped');
});

test('a stop that was killed leaves no lock and no verdict behind', async () => {
  const repo = sumProject({}, { run: 'test -f ../started || { touch ../started; sleep 5; }; false' });
  const session = begin(repo);
  repo.write({ 'src/sum.mjs': `${SUM}\n` });
  const { child, finished } = repo.start(['hook', 'claude', 'stop'], { input: session.payload('stop') });
  await vi.waitFor(() => expect(repo.has('../started')).toBe(true), 30_000);
  child.kill('SIGKILL');
  await finished;
  expect(session.stop().blocked).toBe(true);
});

test.each(['scan.json', 'contracts.json', 'indexes/*', 'passes/*', 'watch/*'])(
  'a damaged %s, which only saves time, changes no verdict',
  (cache) => {
    const repo = sumProject();
    const session = begin(repo);
    repo.write({ 'src/sum.mjs': `${SUM}\n` });
    session.stop();
    repo.sh(`for file in .git/donewhen/${cache}; do test -f $file; echo garbage > $file; done`);
    session.write('test/sum.test.mjs', SKIPPED_TEST);
    expect(session.stop().toAgent).toContain('test-skipped');
  },
);
