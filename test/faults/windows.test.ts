// What can be held on any system of the code's Windows branches, with Windows' paths and platform name put in.
import { afterAll, expect, test, vi } from 'vitest';
import { isSamePath, isWithin, pathFrom } from '../../src/system/paths.js';
import { CHECKING, isInsideCheck } from '../../src/system/recursion.js';
import { whenFree } from '../../src/system/retry.js';
import { forShell } from '../../src/system/shell.js';

vi.mock('node:path', async (original) => (await original<typeof import('node:path')>()).win32);

const platform = process.platform;
afterAll(() => void Object.defineProperty(process, 'platform', { value: platform }));

test.each([
  ['c:/Work/app/src/a.ts', 'src/a.ts'],
  ['C:\\work\\APP\\src\\a.ts', 'src/a.ts'],
  ['C:\\Work\\app\\..a\\b.ts', '..a/b.ts'],
  ['C:\\Work\\app2\\a.ts', 'C:\\Work\\app2\\a.ts'],
  ['Q:\\Work\\app\\a.ts', 'Q:\\Work\\app\\a.ts'],
])('%s is named %s', (file, name) => {
  expect(pathFrom('C:\\Work\\app', file)).toBe(name);
  expect(isWithin(file, 'C:\\Work\\app')).toBe(name !== file);
});

test('a folder is the same in either case and with either slash', () => {
  expect([isSamePath('c:/Work/app/', 'C:\\work\\app'), isSamePath('C:\\app', 'Q:\\app')]).toEqual([true, false]);
  vi.stubEnv(CHECKING, 'c:\\work\\app');
  expect(isInsideCheck('C:\\Work\\app')).toBe(true);
  vi.unstubAllEnvs();
});

test.each([
  ['npm test\n', 'npm test'],
  ['npm run build\r\n\r\n# then\r\nnpm test\r\n', 'npm run build && npm test'],
  ['pytest \\\n  -q\nruff check', 'pytest    -q && ruff check'],
  ['make &&\n  make test', 'make && make test'],
])('cmd gets %j as one line', (command, line) => {
  expect([forShell(command, 'win32'), forShell(command, 'linux')]).toEqual([line, command]);
});

test('a file that is held open is waited for, and no other error is', () => {
  const failing = (code: string) =>
    vi
      .fn(() => 'renamed')
      .mockImplementationOnce(() => {
        throw Object.assign(new Error(code), { code });
      });
  expect(whenFree(failing('EPERM'), 'win32')).toBe('renamed');
  expect(() => whenFree(failing('ENOSPC'), 'win32')).toThrow('ENOSPC');
  expect(() => whenFree(failing('EPERM'), 'linux')).toThrow('EPERM');
});

test("a shell's exit code 1 is a failure, not a missing program", async () => {
  if (platform !== 'win32') vi.stubEnv('comspec', '/bin/sh');
  Object.defineProperty(process, 'platform', { value: 'win32' });
  const { runProcess } = await import('../../src/system/process.js');
  const request = {
    command: 'exit 1',
    cwd: '.',
    env: process.env,
    signal: new AbortController().signal,
    onOutput() {},
  };
  expect(await runProcess(request)).toEqual({ how: 'exited', code: 1 });
});
