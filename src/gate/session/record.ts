import { fileNameFor, type Store } from '../../state/store.js';
import type { Baseline } from '../baseline.js';
import type { Report } from '../report.js';
import { removeActivity } from './activity.js';

/** What has happened since the person's latest prompt. */
export interface Request {
  sendBacks: number;
  /** Send-backs in a row with no change between them. */
  reminders: number;
  /** The agent was sent back once for saying NOT DONE. */
  exitQuestioned: boolean;
  /** Something was evaluated. */
  evaluated: boolean;
  /** The agent has been let go with the tree as it is. */
  released: boolean;
  /** Its latest final message, for a client that repeats it at the start of the next. */
  said?: string;
  /** The claims that it was sent back for alone. */
  challenged?: string[];
  /** Those that any send-back named since the tree was last evaluated. */
  objected?: string[];
}

/** One conversation with an agent, in one worktree. */
export interface Session {
  id: string;
  harness: string;
  updatedAt: number;
  baseline: Baseline;
  /** Why the baseline is where it is. */
  reason: string;
  /** The tree at the latest prompt, or at an earlier one if findings have stood since. */
  turnStart: string;
  /** The tree at which there is nothing new to evaluate. */
  settled: string;
  /** Set while the person has control: the tree as the agent left it. Whatever differs from it is the person's. */
  idleAt?: string;
  /** When control last passed to the agent, and the tree at that time or at its latest stop. */
  turn: { at: number; tree: string };
  /** The start of the latest prompt, for a client that reports it again and again. */
  prompt?: string;
  /** The tasks that ran in the background at the latest stop. */
  background: string[];
  /** Those that have outlived a request, and so are servers and not awaited work. */
  servers: string[];
  /** When the latest stop was answered, and through which client's hook entry. */
  answered?: { at: number; via: string };
  /** Something that the person should hear at the next stop. */
  alert?: string;
  request: Request;
  /** The latest evaluation, in brief. The whole report is a record of its own, since most stops do not need it. */
  last?: {
    verdict: Report['verdict'];
    task?: string;
    blocking: string[];
    /** The blocking findings that running the tests gave, when they last ran. */
    proved?: string[];
    awaited?: string[];
    maxSendBacks: number;
  };
  /** `last` is out of date, although the tree is not. */
  stale?: boolean;
  /** The client has closed. */
  ended?: boolean;
  /** A later session has taken over what this one left open. */
  succeeded?: boolean;
  /** The findings for review that the person has been shown. */
  shown: string[];
  /** Keys of what else is said only once: old failures, forbidden reads, claims without evidence. */
  told?: string[];
  /** How many bytes of the transcript have been looked through for forbidden reads. */
  scanned?: number;
}

export const freshRequest = (): Request => ({
  sendBacks: 0,
  reminders: 0,
  exitQuestioned: false,
  evaluated: false,
  released: false,
});

const PARTS = ['sessions', 'reports', 'passes', 'responses', 'watch', 'trails', 'requests'] as const;
type Part = (typeof PARTS)[number];
export const recordOf = (part: Part, id: string): string => `${part}/${fileNameFor(id)}`;

/** For a session that is at work again, and so answers for itself. */
export function readSession(store: Store, id: string): Session | undefined {
  const session = store.read<Session>(recordOf('sessions', id));
  return session && { ...session, succeeded: undefined, ended: undefined };
}

export function writeSession(store: Store, session: Session): void {
  store.write(recordOf('sessions', session.id), { ...session, updatedAt: Date.now() });
}

export function readSessions(store: Store): Session[] {
  return store.list('sessions').flatMap((name) => store.readCache<Session>(name) ?? []);
}

export function removeSession(store: Store, id: string): void {
  for (const part of PARTS) store.remove(recordOf(part, id));
  removeActivity(store, id);
}

export function lastReport(store: Store, { id, last }: Session): Report | undefined {
  return last && store.readCache<Report>(recordOf('reports', id));
}

/** Whether the agent's work has findings that stand, or edits that nothing has looked at. */
export function hasLooseEnds({ last, idleAt, settled }: Session): boolean {
  return Boolean(last?.blocking.length || last?.proved?.length) || idleAt !== settled;
}
