import { expect, test } from 'vitest';
import { HARNESSES } from '../../src/harnesses/index.js';
import { sumProject } from '../support/project.js';
import { begin } from '../support/session.js';

function installed(names: string) {
  const repo = sumProject();
  repo.run(`init ${names} --yes`);
  return repo;
}

test('proves that all eight stop hooks block, without running a check of the project', () => {
  const repo = installed(HARNESSES.map(({ id }) => id).join(' '));
  expect(repo.run('doctor').stdout.match(/✓ the stop hook blocks failing work/g)).toHaveLength(8);
  expect(repo.runs()).toBe(0);
});

test('shows when a hook last really fired, which its own probe does not count as', () => {
  const repo = installed('claude');
  repo.run('doctor');
  expect(repo.run('doctor')).toMatchObject({ code: 0, stdout: expect.stringContaining('has not fired') });
  begin(repo).stop();
  expect(repo.run('doctor').stdout).toContain('last fired just now');
});

test.each([
  ['claude', (repo) => repo.write({ '../bin/donewhen': null }), /let failing work through \(exit 127/],
  [
    'claude',
    (repo) => repo.replace('.claude/settings.json', 'claude stop', 'claude stop >/dev/null'),
    /let failing work through \(exit 0, no output/,
  ],
  ['claude', (repo) => repo.replace('.claude/settings.json', 'claude stop', 'kimi stop'), /let failing work through/],
  [
    'claude',
    (repo) => repo.replace('.claude/settings.json', '"timeout": 600', '"timeout": 30'),
    /time-out is not above.*Raise it to 600/,
  ],
  [
    'claude',
    (repo) => repo.replace('.claude/settings.json', '"Stop"', '"Stopp"'),
    /no hook for Stop\. Run donewhen init claude/,
  ],
  [
    'claude',
    (repo) => repo.write({ '../home/.claude/settings.json': '{ "disableAllHooks": true }' }),
    /~\/.claude\/settings.json sets disableAllHooks/,
  ],
  ['claude', (repo) => repo.replace('.claude/settings.json', '{', '{,'), /settings.json:1: not valid JSON/],
  ['claude', (repo) => repo.write({ 'done.yaml': 'verfy:' }), /✗ done.yaml:1: unknown key/],
  ['claude', (repo) => repo.run('uninstall'), /has no hooks/],
  ['codex', () => {}, /does not trust this project[\s\S]*stop hook is not trusted/],
  ['codex', (repo) => repo.replace('.codex/hooks.json', '{', '{ "version": 1,'), /because of its key "version"/],
  ['codex', (repo) => repo.write({ '.codex/config.toml': '[features]\nhooks = false' }), /sets hooks = false/],
  ['copilot', () => {}, /does not trust this folder/],
  ['gemini', () => {}, /does not trust this folder/],
  [
    'kimi',
    (repo) => repo.replace('../home/.kimi-code/config.toml', 'timeout = 60\n', 'timeout = 900\n'),
    /drops every hook/,
  ],
])('%s: names a silent failure (%#)', (name, damage, message) => {
  const repo = installed(name);
  damage(repo);
  expect(repo.run('doctor')).toMatchObject({ code: 1, stdout: expect.stringMatching(message) });
});

test('is content once each client trusts the project', () => {
  const repo = installed('codex copilot gemini');
  repo.write({
    '../home/.codex/config.toml': `[projects."${repo.root}"]\ntrust_level = "trusted"\n[hooks.state."${repo.path('.codex/hooks.json')}:stop:0:0"]\ntrusted_hash = "sha256:0"\n`,
    '../home/.copilot/config.json': JSON.stringify({ trustedFolders: [repo.path('..')] }),
    '../home/.gemini/trustedFolders.json': JSON.stringify({ [repo.root]: 'TRUST_FOLDER' }),
  });
  expect(repo.run('doctor')).toMatchObject({ code: 0, stdout: expect.stringContaining('The gate works.') });
});
