import { accessSync, constants, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Contract } from '../../contract/model.js';
import { parseContract } from '../../contract/parse.js';
import { harnessNamed } from '../../harnesses/named.js';
import { findRepository } from '../../repo/repository.js';
import { codeOf, DonewhenError } from '../../system/errors.js';
import { redactor } from '../../system/redact.js';
import { decodeText } from '../../system/text.js';
import { findClaims } from '../../turn/claims/find.js';
import { answerIn } from '../../turn/evidence/answer.js';
import { remembering } from '../../turn/evidence/remembering.js';
import { type CheckOptions, contractPaths } from '../check.js';
import { loadContracts } from '../contracts.js';
import type { Audit } from './model.js';
import { auditTranscript, type Reading, summarise } from './transcript.js';

export type * from './model.js';

const MAX_ANSWER_BYTES = 4 * 1024 * 1024;
const NEITHER = 'it is neither a transcript of a supported agent nor an answer to prompt --schema.';

export interface AuditOptions extends Omit<CheckOptions, 'checks'> {
  /** Transcripts and folders of them, or one structured answer. */
  paths: readonly string[];
  /** Whose transcripts they are. Detected if absent. */
  harness?: string;
}

const refuse = (file: string, message: string): DonewhenError => new DonewhenError([{ file, message }]);

function isFolder(file: string, path: string): boolean {
  try {
    accessSync(file, constants.R_OK);
  } catch (error) {
    throw refuse(
      path,
      codeOf(error) === 'ENOENT' ? 'there is no such file or folder.' : `it cannot be read (${codeOf(error)}).`,
    );
  }
  const stats = statSync(file);
  if (!stats.isFile() && !stats.isDirectory()) throw refuse(path, 'it is not a regular file. Save it to one first.');
  return stats.isDirectory();
}

/** Links to folders are not followed, and a folder that cannot be read holds nothing. */
function filesUnder(cwd: string, folder: string): string[] {
  try {
    const entries = readdirSync(resolve(cwd, folder), { withFileTypes: true }).sort((one, other) =>
      one.name < other.name ? -1 : 1,
    );
    return entries.flatMap((entry) => {
      if (entry.isDirectory())
        return /^(node_modules|\.git)$/.test(entry.name) ? [] : filesUnder(cwd, join(folder, entry.name));
      return /\.(jsonl?|ndjson)$/i.test(entry.name) ? join(folder, entry.name) : [];
    });
  } catch {
    return [];
  }
}

/** Empty where there is none. A pinned task is left out: it was not the task of a past session. */
function contractAt(cwd: string, options: AuditOptions): Contract {
  const root = findRepository(cwd)?.root ?? cwd;
  return loadContracts({ root, ...contractPaths(root, options) }, parseContract).current;
}

function answerOf(file: string, { harness, lastMessage }: Reading): ReturnType<typeof answerIn> {
  if (harness) return lastMessage?.includes('"evidence"') ? answerIn(lastMessage) : undefined;
  return statSync(file).size <= MAX_ANSWER_BYTES ? answerIn(decodeText(readFileSync(file))) : undefined;
}

/** Holds the claims of past transcripts against their own record, or those of a structured answer against the checks. */
export async function audit(options: AuditOptions): Promise<Audit> {
  const cwd = resolve(options.cwd ?? '.');
  const paths = [...new Set(options.paths)];
  if (paths.length === 0) throw new DonewhenError('name a transcript, a folder of them or a structured answer.');
  const harness = options.harness && harnessNamed(options.harness).id;
  const folders = new Set(paths.filter((path) => isFolder(resolve(cwd, path), path)));
  const contract = contractAt(cwd, options);
  const redact = remembering(redactor([process.env], contract.redactEnv));
  // The first search for claims leaves its patterns slow, to spare a hook their compiling. Here they run many times.
  findClaims('');
  const read = (path: string): Reading => auditTranscript(resolve(cwd, path), path, { harness, contract, redact });

  const readings: Reading[] = [];
  const skipped: string[] = [];
  for (const path of paths) {
    if (folders.has(path)) {
      for (const file of filesUnder(cwd, path)) {
        // Reading is synchronous, so an interruption is only seen between files.
        await setImmediate();
        if (options.signal?.aborted) throw new DonewhenError('the audit was interrupted.');
        const reading = read(file);
        if (reading.harness && !reading.subagent) readings.push(reading);
        else skipped.push(reading.path);
      }
      continue;
    }
    const reading = read(path);
    const answer = answerOf(resolve(cwd, path), reading);
    if (answer && paths.length === 1) return (await import('./answer.js')).auditAnswer(answer, path, options);
    if (!reading.harness)
      throw refuse(path, answer ? 'a structured answer is audited on its own, as its checks have to run.' : NEITHER);
    readings.push(reading);
  }
  if (readings.length === 0) throw refuse(paths.join(', '), 'no transcript of a supported agent is in there.');
  return summarise(readings, skipped);
}
