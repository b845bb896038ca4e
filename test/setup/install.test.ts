import { lstatSync, readFileSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { HARNESSES } from '../../src/harnesses/index.js';
import { withHooks, withoutHooks } from '../../src/setup/hook-files.js';
import { addBlock, removeBlock } from '../../src/setup/marked-block.js';
import { contract, type Folder, PACKAGE_ROOT, project, sumProject } from '../support/project.js';

const ALL = HARNESSES.map(({ id }) => id).join(' ');
const everything = (repo: Folder) =>
  repo.sh('find . ../home -path ./.git/donewhen -prune -o -type f -exec cksum {} + | sort');

const THEIRS = {
  '.claude/settings.json':
    '\uFEFF{\r\n\t// Mine.\r\n\t"hooks": { "Stop": [\r\n\t\t{ "hooks": [{ "type": "command", "command": "say done" }] } // Loud.\r\n\t] },\r\n}',
  '.codex/hooks.json': '{"hooks":{"Stop":[]}}',
  '.gemini/settings.json': '{ }',
  '.cursor/hooks.json':
    '{\n    "version": 1,\n    "hooks": {\n        "stop": [{ "command": "./mine.sh" }]\n    }\n}\n',
  '../home/.kimi-code/config.toml': '# Mine.\nmodel = "k"\n\n[[hooks]]\nevent = "Stop"\ncommand = "say done"',
  'AGENTS.md': '# Rules\r\n',
  'GEMINI.md': '',
};

test('init writes a contract and hooks that raise no finding, and is safe to run twice', () => {
  const repo = project({
    'package.json': '{ "scripts": { "test": "node -e 0" }, "dependencies": { "left-pad": "1" } }',
  });
  expect(repo.run('init --yes --allowlist').stdout).toMatch(
    /created done.yaml.*\n +tests: npm test[\s\S]*Next: donewhen check/,
  );
  expect(JSON.parse(repo.read('.claude/settings.json')).hooks.Stop).toEqual([
    { hooks: [{ type: 'command', command: 'donewhen hook claude stop', timeout: 600 }] },
  ]);
  expect(repo.read('deps.allow')).toContain('\nleft-pad\n');
  expect(repo.json()).toMatchObject({ verdict: 'DONE', findings: [] });
  const once = everything(repo);
  expect(repo.run('init --yes --allowlist').stdout).not.toMatch(/created|updated/);
  expect(everything(repo)).toBe(once);
});

test('an existing contract is kept, and what init adds is inside any scope', () => {
  const text = contract({ changes: { only: ['src'] } });
  const repo = project({ 'done.yaml': text, ...THEIRS });
  repo.run(`init ${ALL} --yes`);
  expect(repo.read('done.yaml')).toBe(text);
  expect(repo.findings()).toEqual([]);
});

test('all eight: nothing of the owner is lost, no path is absolute, and uninstall restores every byte', () => {
  const repo = sumProject().commit(THEIRS);
  const before = everything(repo);
  expect(repo.run(`init ${ALL} --yes --local`).code).toBe(0);
  expect(repo.read('.claude/settings.json')).toMatch(
    /\/\/ Mine\.[\s\S]*say done.*\/\/ Loud\.\r\n[\s\S]*hook claude stop/,
  );
  expect(repo.read('.claude/settings.json')).not.toMatch(/[^\r]\n/);
  expect(repo.read('AGENTS.md').match(/donewhen:start/g)).toHaveLength(1);
  expect(repo.sh('git add -A; git diff --cached; git reset -q')).not.toMatch(
    new RegExp(`npx|${repo.root}|${PACKAGE_ROOT}/|settings.local`),
  );
  repo.run(`uninstall ${ALL}`);
  expect(everything(repo).replace(/.*\.git\/(index|objects|logs|ORIG_HEAD).*\n?/g, '')).toBe(
    before.replace(/.*\.git\/(index|objects|logs|ORIG_HEAD).*\n?/g, ''),
  );
});

test('uninstall keeps what was added since, and instructions that another agent still needs', () => {
  const repo = sumProject();
  repo.run('init codex cursor --yes');
  repo
    .replace('.codex/hooks.json', '"Stop": [', '"Stop": [{ "hooks": [{ "command": "mine" }] },')
    .run('uninstall codex');
  expect(JSON.parse(repo.read('.codex/hooks.json'))).toEqual({ hooks: { Stop: [{ hooks: [{ command: 'mine' }] }] } });
  expect(repo.has('AGENTS.md')).toBe(true);
  repo.write({ '.git/donewhen': null }).run('uninstall');
  expect([repo.has('AGENTS.md'), repo.has('.cursor')]).toEqual([false, false]);
});

test('the agents in use are detected, but a user-wide file is touched only by name', () => {
  const repo = sumProject().write({ 'GEMINI.md': '', '.kimi-code/AGENTS.md': '' });
  expect(repo.run('init --yes').stdout).toContain('donewhen init kimi');
  expect(['.gemini/settings.json', '.claude', '../home/.kimi-code'].map((path) => repo.has(path))).toEqual([
    true,
    false,
    false,
  ]);
  repo.run('init kimi');
  expect(repo.run('uninstall --yes').stdout).toContain('donewhen uninstall kimi');
  expect(repo.has('../home/.kimi-code/config.toml')).toBe(true);
});

test.each([
  ['.claude/settings.json', '{\n  "hooks": {,\n}', '.claude/settings.json:2: not valid JSON'],
  ['.claude/settings.json', '{\n  "hooks": { "Stop": {} }\n}', '.claude/settings.json:2: "Stop" must be a JSON array'],
  ['../home/.kimi-code/config.toml', 'a = 1\nb =', 'config.toml:2: '],
  ['CLAUDE.md', Buffer.from([0xe9, 0x0a]), 'CLAUDE.md:1: not UTF-8'],
])('a bad %s stops init before it changes anything', (file, text, message) => {
  const repo = project({ 'go.mod': '', [file]: text });
  const before = everything(repo);
  expect(repo.run('init claude kimi --yes')).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(everything(repo)).toBe(before);
});

test('a CLAUDE.md that links to AGENTS.md stays a link, with one block', () => {
  const repo = sumProject().write({ 'AGENTS.md': '# Rules\n' });
  symlinkSync('AGENTS.md', repo.path('CLAUDE.md'));
  repo.run('init claude codex --yes');
  expect([
    lstatSync(repo.path('CLAUDE.md')).isSymbolicLink(),
    repo.read('AGENTS.md').match(/donewhen:start/g).length,
  ]).toEqual([true, 1]);
});

test('a link with no target yet stays a link, and one that leaves the repository is not written through', () => {
  const repo = sumProject().write({ '../home/settings.json': '{}' });
  repo.sh('ln -s AGENTS.md CLAUDE.md; mkdir .claude; ln -s ../../home/settings.json .claude/settings.json');
  expect(repo.commit().run('init claude codex --yes').stdout).toContain(
    '.claude/settings.json is a link to a file outside',
  );
  expect([repo.read('CLAUDE.md') === repo.read('AGENTS.md'), repo.read('../home/settings.json')]).toEqual([true, '{}']);
  repo.run('uninstall');
  expect(repo.sh('git status --porcelain')).toBe('');
});

test("the project's own copy is used from a subfolder, with nothing on PATH", () => {
  const repo = sumProject().write({
    '.gitignore': 'node_modules\n',
    'node_modules/.keep': '',
    '../bin/donewhen': null,
  });
  expect(repo.run('init --yes').stdout).toContain('not on PATH');
  repo.run('uninstall');
  symlinkSync(PACKAGE_ROOT, repo.path('node_modules/donewhen'));
  repo.run('init --yes');
  const [{ hooks }] = JSON.parse(repo.read('.claude/settings.json')).hooks.SessionStart;
  expect(repo.sh(hooks[0].command, { cwd: 'src', input: JSON.stringify({ cwd: repo.path('src') }) })).toContain(
    'additionalContext',
  );
});

test("an agent's shell cannot uninstall", () => {
  expect(sumProject().run('uninstall', { env: { CODEX_THREAD_ID: 'x' } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('only a person'),
  });
});

test('the plugin declares the hooks that init writes', () => {
  const text = withHooks(HARNESSES[0], { command: 'donewhen', found: true }, undefined, 'hooks.json');
  expect(JSON.parse(readFileSync('plugin/hooks/hooks.json', 'utf8'))).toEqual(JSON.parse(text));
});

describe('properties', () => {
  const gap = fc.constantFrom('', ' ', '\n', '\r\n  ', ' /* a, b */ ', ' // c, ]\n');
  const list = (open, items, close) =>
    fc.tuple(items, fc.array(gap, { minLength: 12, maxLength: 12 }), fc.boolean()).map(([parts, gaps, trailing]) => {
      const body = parts.map((part, index) => gaps[index * 2] + part + gaps[index * 2 + 1]).join(',');
      return open + body + (trailing && parts.length > 0 ? ',' : '') + gaps[11] + close;
    });
  const entries = list(
    '[',
    fc.array(fc.constantFrom('{"hooks":[{"command":"a"}]}', '{"command":"b"}'), { minLength: 1, maxLength: 3 }),
    ']',
  );
  const events = list(
    '{',
    fc
      .tuple(fc.subarray(['Stop', 'stop', 'Other'], { minLength: 1 }), entries)
      .map(([names, value]) => names.map((name) => `"${name}": ${value}`)),
    '}',
  );
  const settings = list(
    '{',
    events.chain((value) =>
      fc.shuffledSubarray(['"version": 1', '"model": "x"', `"hooks": ${value}`], { minLength: 3 }),
    ),
    '}',
  );
  const comments = (text: string) => text.match(/\/\* a, b \*\/|\/\/ c, \]/g);
  const data = (text: string) => {
    const errors = [];
    const value = parse(text, errors, { allowTrailingComma: true });
    expect(errors).toEqual([]);
    return value;
  };

  test('splicing hooks in and out keeps every value and comment', () => {
    fc.assert(
      fc.property(
        settings,
        fc.constantFrom(...HARNESSES.filter(({ hooks }) => hooks.format === 'json')),
        (text, harness) => {
          const launcher = { command: 'donewhen', found: true };
          const installed = withHooks(harness, launcher, text, 'f');
          expect(JSON.stringify(data(installed))).toContain(`hook ${harness.id} stop`);
          expect(withHooks(harness, launcher, installed, 'f')).toBe(installed);
          const removed = withoutHooks(harness, installed, 'f');
          expect([data(removed), comments(installed), comments(removed)]).toEqual([
            data(text),
            comments(text),
            comments(text),
          ]);
        },
      ),
      { seed: 1, numRuns: 200 },
    );
  });

  test('a marked block comes out as it went in', () => {
    const marks = { start: '# start', end: '# end' };
    fc.assert(
      fc.property(
        fc.option(fc.string({ unit: fc.constantFrom('a', '\n', '\r\n', ' ', '\uFEFF') }), { nil: undefined }),
        (text) => {
          expect(removeBlock(addBlock(text, marks, 'body'), marks)).toBe(text);
        },
      ),
      { seed: 1 },
    );
  });
});

test('Codex gets no time-out that it would warn of, and uninstall says what stays', () => {
  const repo = project();
  repo.run('init codex --yes');
  expect(JSON.parse(repo.read('.codex/hooks.json')).hooks.SessionEnd[0].hooks[0].timeout).toBe(3);
  expect(repo.run('uninstall').stdout).toContain('done.yaml is yours, and stays.');
});
