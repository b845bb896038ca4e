import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Roll, Selection } from '../../src/checks/roll/model.js';
import { runCheck } from '../../src/checks/run-check.js';
import { Folder, PACKAGE_ROOT } from '../support/project.js';

/** CI installs every toolchain, so there a missing one is a failure. */
export const lacks = (program: string) => !process.env.CI && spawnSync(program, ['--help']).error !== undefined;

/** A folder with these files, and this package's runners installed. */
export function suite(files: Record<string, string>) {
  const folder = new Folder().write(files);
  symlinkSync(join(process.env.TEST_RUNNERS ?? PACKAGE_ROOT, 'node_modules'), folder.path('node_modules'));
  return folder;
}

/** Runs a command as a check. `lines` has each test as "status file name". */
export async function hear(
  folder: Folder,
  run: string,
  { selection, ...keys }: { selection?: Selection } & object = {},
) {
  const rolls: Roll[] = [];
  let output = { stdout: '', stderr: '' };
  const check = {
    id: 'it',
    kind: 'command',
    run,
    env: {},
    timeoutMs: 100_000,
    expect: { exit: [0], output: [] },
    ...keys,
  };
  const result = await runCheck(check, {
    root: folder.root,
    environment: { ...folder.env, CI: 'true' },
    redact: (text: string) => text.replaceAll('hunter2', '***'),
    selection,
    saveLog: () => undefined,
    onRoll: (_, roll) => rolls.push(roll),
    onEvidence: (_, { stdout, stderr }) => {
      output = { stdout, stderr };
    },
  });
  if (rolls.length > 1) throw new Error('more than one roll');
  const [roll] = rolls;
  const lines = roll?.tests?.map(({ status, file, name }) => `${status} ${file ?? '-'} ${name.join(' > ')}`).sort();
  return { result, roll, lines, ...output };
}

/** Output without its times, to compare a run that was listened to with one that was not. */
export const timeless = ({ stdout, stderr }: { stdout: string; stderr: string }) =>
  [stdout, stderr].map((text) => text.replaceAll(/ ?\(?\d[\d.:]* ?m?s\)?|\d+[.:][\d.:]+|0x\w+|, estimated/g, ''));
