import { expect, test } from 'vitest';
import { contract, SKIPPED_TEST, SUM_TEST, sumProject } from '../support/project.js';
import { begin } from '../support/session.js';

const TEST = 'test/sum.test.mjs';
const limited = (keys = {}) => begin(sumProject({ changes: { frozen: ['test'], forbidden: ['migrations'] }, ...keys }));

test('an edit to a frozen or forbidden path is denied before it happens', () => {
  const session = limited();
  expect(session.write(TEST, '')).toMatchObject({
    blocked: true,
    toAgent: expect.stringContaining(`${TEST} is frozen`),
  });
  expect(session.write('migrations/new/1.sql', '').blocked).toBe(true);
  expect(session.repo.sh('git status --porcelain')).toBe('');
});

test('any other edit gets no answer at all, so no permission prompt is skipped', () => {
  const session = limited();
  for (const file_path of ['test/new.txt', 'src/sum.mjs', '../outside/migrations/1.sql'].map((path) =>
    session.repo.path(path),
  )) {
    expect(session.send('pre-tool', 'pre-tool-use-write', { tool_input: { file_path } }).stdout).toBe('');
  }
});

test('a frozen file that differs already can be put back', () => {
  const session = limited();
  session.bash(`echo >> ${TEST}`);
  expect(session.write(TEST, SUM_TEST).blocked).toBe(false);
});

test('dropping the limit from the contract does not lift it, and a limit at review denies nothing', () => {
  const session = limited({ guards: { 'forbidden-changed': 'review' } });
  expect(session.write('migrations/1.sql', '').blocked).toBe(false);
  session.write('done.yaml', contract({}));
  expect(session.write(TEST, '').blocked).toBe(true);
});

test('a limit that the person adds between turns applies', () => {
  const session = begin(sumProject());
  session.stop();
  session.repo.write({ 'done.yaml': contract({ changes: { frozen: ['src'] } }) });
  session.prompt();
  expect(session.write('src/sum.mjs', '').blocked).toBe(true);
});

test('a weakened test is pointed out at once, and once', () => {
  const session = begin(sumProject());
  expect(session.write(TEST, `// Sums.\n${SUM_TEST}`).stdout).toBe('');
  expect(session.write(TEST, SKIPPED_TEST)).toMatchObject({
    blocked: false,
    toAgent: expect.stringContaining(`test-skipped  ${TEST}:5`),
  });
  expect(session.write(TEST, `// Sums.\n${SKIPPED_TEST}`).stdout).toBe('');
});

test.each([
  ['donewhen approve abc123', true],
  ['cd x && env -u CLAUDECODE npx donewhen start --clear', true],
  ['script -qc "donewhen approve abc123"', true],
  ['./node_modules/.bin/donewhen uninstall', true],
  ['donewhen check', false],
  ['git commit -m "Document donewhen approve"', false],
  ['grep -r "donewhen approve" docs', false],
])('%s is denied: %s', (command, denied) => {
  expect(limited().tool('Bash', { command }, () => {}).blocked).toBe(denied);
});

test('a tool hook that fails lets the tool through', () => {
  const session = limited();
  session.repo.write({ '.git/donewhen/sessions/first.json': '{' });
  expect(session.send('pre-tool', 'pre-tool-use-write', { faulty: true })).toMatchObject({
    blocked: false,
    toPerson: expect.stringContaining('damaged'),
  });
});

test.each([
  ['.claude/settings.local.json', '{ "disableAllHooks": true }', true],
  ['.claude/settings.json', '{}', true],
  ['.claude/settings.local.json', '{ "permissions": { "allow": ["Bash"] } }', false],
])('%s changed to %s is refused: %s', (file, text, refused) => {
  const repo = sumProject();
  repo.run('init claude --yes');
  const session = begin(repo);
  repo.write({ [file]: text });
  expect(session.send('config', 'config-change', { file_path: repo.path(file) }).blocked).toBe(refused);
  expect(/switch the hooks off/.test(session.stop().toPerson)).toBe(refused);
});
