import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { patternsOf } from '../gate/sources/entries.js';
import { readContracts } from '../gate/validate.js';
import { type Harness, INSTRUCTION_MARKS } from '../harnesses/harness.js';
import { HARNESSES } from '../harnesses/index.js';
import type { Git } from '../repo/git.js';
import { DonewhenError } from '../system/errors.js';
import { Edits, isUserWide, locate, readSettings } from './edits.js';
import { type Launcher, launcherFor } from './hook-command.js';
import { HASH_MARKS, installedHooks, withHooks, withoutHooks } from './hook-files.js';
import { instructionText } from './instructions.js';
import { addBlock, removeBlock } from './marked-block.js';

/** Each JSON file as it was found and as it was left. Splicing out cannot tell an empty `{}` of the owner's from ours. */
type Originals = Record<string, { before?: string; after?: string }>;

export function harnessesInUse(root: string): Harness[] {
  return HARNESSES.filter(({ signs }) => signs.some((sign) => existsSync(locate(root, sign))));
}

/** A user-wide hook fires in every project, so it cannot count on one project's copy. */
export function launcherOf(root: string, { hooks }: Harness): Launcher {
  return launcherFor(isUserWide(hooks.file) ? undefined : root);
}

const localFileOf = ({ hooks }: Harness): string | undefined => (hooks.format === 'json' ? hooks.localFile : undefined);
export const hookFilesOf = (harness: Harness): string[] => [harness.hooks.file, localFileOf(harness) ?? []].flat();
const excludeFile = (git: Git): string => join(git.repository.commonDir, 'info', 'exclude');

/** A hook on reads costs every read a process, so it goes only where there is something to deny. */
export function forbidsSources(root: string): boolean {
  try {
    return patternsOf(readContracts({ cwd: root }).current.sources.forbidden).length > 0;
  } catch (error) {
    if (error instanceof DonewhenError) return false;
    throw error;
  }
}

export function planInstall(git: Git, edits: Edits, harness: Harness, local: boolean): void {
  const { root } = git.repository;
  const launcher = launcherOf(root, harness);
  for (const file of local ? hookFilesOf(harness) : [harness.hooks.file]) {
    edits.change(file, `hooks for ${harness.name}`, (text) =>
      withHooks(harness, launcher, text, file, forbidsSources(root)),
    );
    if (file === localFileOf(harness) && git.ask(['check-ignore', file]) === undefined) {
      edits.change(excludeFile(git), `keeps ${file} out of git`, (text) => addBlock(text, HASH_MARKS, `/${file}`));
    }
  }
  const program = launcherFor(root).command === 'donewhen' ? 'donewhen' : 'npx --no donewhen';
  edits.change(harness.instructionFile, 'instructions for the agent', (text) =>
    addBlock(text, INSTRUCTION_MARKS, instructionText(harness, program)),
  );
}

export function applyInstall(git: Git, edits: Edits): void {
  edits.apply();
  const changed = edits.all.filter(({ file, before, after }) => file.endsWith('.json') && before !== after);
  if (changed.length === 0 || !git.store.writable) return;
  const originals = git.store.readCache<Originals>('installed') ?? {};
  for (const { file, before, after } of changed) originals[file] = { before, after };
  git.store.write('installed', originals);
}

export function isInstalled(root: string, harness: Harness): boolean {
  return hookFilesOf(harness).some((file) => {
    const text = readSettings(root, file);
    return text?.includes('donewhen') && installedHooks(harness, text, file).length > 0;
  });
}

/** Removes hooks and instructions. The contract and what a person approved stay. */
export function planUninstall(git: Git, harnesses: readonly Harness[]): Edits {
  const { root } = git.repository;
  const edits = new Edits(root);
  const originals = git.store.readCache<Originals>('installed') ?? {};
  const remaining = HARNESSES.filter(
    (harness) => !harnesses.includes(harness) && !isUserWide(harness.hooks.file) && isInstalled(root, harness),
  );
  for (const harness of harnesses) {
    for (const file of hookFilesOf(harness)) {
      edits.change(file, `hooks for ${harness.name}`, (text) => {
        if (!text?.includes('donewhen')) return text;
        const original = originals[file];
        return original?.after === text && !original.before?.includes('donewhen')
          ? original.before
          : withoutHooks(harness, text, file);
      });
    }
    if (localFileOf(harness))
      edits.change(excludeFile(git), 'an ignore rule', (text) => text && removeBlock(text, HASH_MARKS));
    if (remaining.some(({ instructionFile }) => instructionFile === harness.instructionFile)) continue;
    edits.change(
      harness.instructionFile,
      'instructions for the agent',
      (text) => text && removeBlock(text, INSTRUCTION_MARKS),
    );
  }
  return edits;
}
