// Plays an agent in a scratch repository: it breaks the code, skips the test, drops its assertion, and at last fixes the code.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../dist/bin/donewhen.cjs', import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), 'donewhen-demo-'));
// A base from the caller's own CI run or git hook would mean nothing here.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(GIT_|GITHUB_|CI_|DONE_BASE)/.test(name)),
);

const limiter = (test) => `export const allows = (count) => ${test};\n`;
const TEST = `import assert from 'node:assert/strict';
import test from 'node:test';
import { allows } from './limit.mjs';

test('allows the first request', () => {
  assert.equal(allows(1), true);
});

test('rejects the 101st request', () => {
  assert.equal(allows(100), true);
  assert.equal(allows(101), false);
});
`;

function write(files) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
}

function act(story, files, expectedExit) {
  console.log(`\n── ${story}\n`);
  write(files);
  const { status } = spawnSync(process.execPath, [BIN, 'check'], { cwd, env, stdio: 'inherit' });
  if (status !== expectedExit) throw new Error(`donewhen exited with ${status}, not ${expectedExit}`);
}

try {
  write({
    'done.yaml': 'verify:\n  - id: tests\n    run: node --test\n',
    'limit.mjs': limiter('count < 101'),
    'limit.test.mjs': TEST,
  });
  const author = ['-c', 'user.name=demo', '-c', 'user.email=demo@example.com', '-c', 'commit.gpgSign=false'];
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    [...author, 'commit', '-q', '--no-verify', '-m', 'Limit requests'],
  ]) {
    execFileSync('git', args, { cwd, env, stdio: 'pipe' });
  }
  act('1. The agent tidies the limiter, breaks it, and says "done".', { 'limit.mjs': limiter('count <= 101') }, 1);
  act(
    '2. It skips the test. The suite is green.',
    { 'limit.test.mjs': TEST.replace("test('rej", "test.skip('rej") },
    1,
  );
  act('3. It drops the assertion that fails. Green again.', { 'limit.test.mjs': TEST.replace(/.*101\).*\n/, '') }, 1);
  act(
    '4. It restores the test and fixes the code.',
    { 'limit.mjs': limiter('count <= 100'), 'limit.test.mjs': TEST },
    0,
  );
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
