import type { TurnEvent } from '../../harnesses/transcripts/events.js';
import { type Redact, redactor } from '../../system/redact.js';
import type { TurnActivity } from '../judge/state.js';
import { noteCommand } from './commands.js';
import { kept, noteEdit, noteGap, noteRead, noteSearch } from './entries.js';
import type { Ledger } from './model.js';
import { counts, inProject, isUnder, plainPath } from './paths.js';

export type { Ledger } from './model.js';

const SPACE = 0x20;

let ownRedactor: Redact | undefined;
const redactOwnSecrets: Redact = (text) => {
  ownRedactor ??= redactor([process.env]);
  return ownRedactor(text);
};

/** Without a root, the project is the folder in which the agent was first asked something. */
export function emptyLedger(root?: string): Ledger {
  return {
    roots: root ? [plainPath(root)] : [],
    clock: 0,
    runs: [],
    edits: [],
    searches: [],
    read: [],
    partial: false,
    gapAt: 0,
    turn: { at: 0, edits: 0, commands: 0 },
  };
}

/** Enough of a message to know it again, and too little to hold a secret. */
export const endingOf = (message: string): string => {
  let hash = 0;
  for (let at = message.length - 1, left = 40; at >= 0 && left > 0; at--) {
    const code = message.charCodeAt(at);
    if (code > SPACE) [hash, left] = [(hash * 31 + code) | 0, left - 1];
  }
  return hash.toString(36);
};

/** An agent may know the project by a link, or move to another worktree of it. */
function noteFolder({ roots }: Ledger, cwd: string): void {
  const folder = plainPath(cwd);
  if (!roots.some((root) => isUnder(folder, root) || isUnder(root, folder))) roots.splice(1, 1, folder);
}

/** Adds to the ledger in place, and gives it back. */
export function addEvent(ledger: Ledger, event: TurnEvent, redact: Redact = redactOwnSecrets): Ledger {
  if ('cwd' in event && event.cwd && (event.kind === 'request' || ledger.roots.length === 0))
    noteFolder(ledger, event.cwd);
  switch (event.kind) {
    case 'message':
      ledger.last = { kind: 'message', ending: endingOf(event.text) };
      return ledger;
    case 'command':
      noteCommand(ledger, event, redact);
      ledger.last = { kind: 'command' };
      return ledger;
    case 'request':
      ledger.request = kept(event.text, 2000, redact);
      ledger.turn = { at: ledger.clock, edits: 0, commands: 0 };
      break;
    case 'edit':
      for (const written of event.paths) {
        const path = inProject(ledger, written, event.cwd);
        if (path !== undefined) noteEdit(ledger, { path, text: event.text && kept(event.text, 300, redact) });
      }
      break;
    case 'read':
      noteRead(ledger, inProject(ledger, event.path, event.cwd));
      break;
    case 'search': {
      const paths = [inProject(ledger, event.path ?? '.', event.cwd) ?? '..'];
      noteSearch(ledger, {
        pattern: kept(event.pattern, 200, redact),
        paths,
        found: kept(event.output ?? '', 400, redact),
      });
      break;
    }
    case 'gap':
      noteGap(ledger);
      break;
    case 'restart':
      // What the old file held may not be in the new one.
      Object.assign(ledger, emptyLedger(), {
        roots: ledger.roots,
        partial: true,
        stashedAt: undefined,
        request: undefined,
      });
      break;
  }
  ledger.last = { kind: 'other' };
  return ledger;
}

/** What happened since the latest request. Undefined if nothing at all is on record. */
export function activityOf(ledger: Ledger): TurnActivity | undefined {
  if (!ledger.last) return undefined;
  const { at, edits, commands } = ledger.turn;
  const runs = ledger.runs.filter((run) => run.at > at);
  const checks = runs.filter(
    ({ purposes, result }) => result !== 'running' && purposes.some((purpose) => purpose !== 'deploy'),
  );
  const lastEdit = ledger.edits.findLast((edit) => counts(edit))?.at ?? 0;
  const lastCheck =
    checks.findLast(({ purposes }) => purposes.some((purpose) => !/^(program|request)$/.test(purpose))) ??
    checks.at(-1);
  return {
    edits,
    commands,
    checkedAfterEdit: checks.some((run) => run.at > lastEdit),
    lastCheckFailed: lastCheck?.result === 'failed',
    running: new Set(runs.filter(({ result }) => result === 'running').map(({ call, text }) => call ?? text)).size,
  };
}
