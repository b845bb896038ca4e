import { readFileSync } from 'node:fs';
import { isShortId } from '../system/hash.js';

interface User {
  login: string;
  type?: string;
}

interface PullRequest {
  number: number;
  user: User | null;
}

interface Comment {
  body?: string;
  user: User | null;
  created_at: string;
  updated_at: string;
}

interface Event {
  pull_request?: PullRequest;
  merge_group?: { head_ref: string };
}

type Get = <T>(path: string) => Promise<T>;

const PAGE_SIZE = 100;
const TIMEOUT_MS = 30_000;
const COMMAND = /^\/donewhen +approve +(.+)$/i;
/** Words that have the shape of an id, and turn the meaning of the ids after them. */
const REFUSALS = ['except', 'exempt', 'reject', 'revert'];

/** Only a comment that begins with the command counts, so that quoting it or pasting a report approves nothing. */
export function approvedIn(body: string): string[] {
  const lines = body.trim().split(/\r?\n/);
  const end = lines.findIndex((line) => !COMMAND.test(line));
  return lines.slice(0, end < 0 ? undefined : end).flatMap((line) => {
    const words = (COMMAND.exec(line)?.[1] ?? '')
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean);
    const prose = words.findIndex((word) => !isShortId(word) || REFUSALS.includes(word));
    return words.slice(0, prose < 0 ? undefined : prose);
  });
}

function client({ GITHUB_API_URL: api, GITHUB_REPOSITORY: repository, GITHUB_TOKEN: token }: NodeJS.ProcessEnv): Get {
  if (!api || !repository || !token) throw new Error('GITHUB_API_URL, GITHUB_REPOSITORY and GITHUB_TOKEN must be set');
  const headers = { authorization: `Bearer ${token}`, accept: 'application/vnd.github+json' };
  return async <T>(path: string) => {
    const response = await fetch(`${api}/repos/${repository}/${path}`, {
      headers,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) return (await response.json()) as T;
    throw new Error(`GitHub answered ${response.status} for ${path}; the job needs "pull-requests: read"`);
  };
}

/** What was approved on a pull request stays approved in the merge queue and on the branch that it was merged into. */
async function pullRequests(env: NodeJS.ProcessEnv, get: Get): Promise<PullRequest[]> {
  const event: Event = JSON.parse(readFileSync(env.GITHUB_EVENT_PATH ?? '', 'utf8'));
  if (event.pull_request) return [event.pull_request];
  const queued = /\/pr-(\d+)-\w+$/.exec(event.merge_group?.head_ref ?? '')?.[1];
  return queued ? [await get(`pulls/${queued}`)] : get(`commits/${env.GITHUB_SHA}/pulls`);
}

async function* commentsOn({ number }: PullRequest, get: Get): AsyncGenerator<Comment> {
  for (let page = 1; ; page++) {
    const comments = await get<Comment[]>(`issues/${number}/comments?per_page=${PAGE_SIZE}&page=${page}`);
    yield* comments;
    if (comments.length < PAGE_SIZE) return;
  }
}

async function objection(
  comment: Comment,
  user: User,
  authors: readonly (string | undefined)[],
  get: Get,
): Promise<string | undefined> {
  if (user.type === 'Bot') return 'it is from a bot';
  if (authors.includes(user.login)) return "it is from the pull request's author";
  // Anyone with write access can edit another's comment, the author too.
  if (comment.updated_at !== comment.created_at) return 'it was edited; write a new one';
  try {
    const { permission } = await get<{ permission: string }>(
      `collaborators/${encodeURIComponent(user.login)}/permission`,
    );
    return ['admin', 'write'].includes(permission) ? undefined : 'they have no write access';
  } catch {
    return 'their access could not be looked up';
  }
}

/** The finding ids that comments on this run's pull request approve, and why any such comment does not count. */
export async function pullRequestApprovals(
  env: NodeJS.ProcessEnv,
  allowAuthor: boolean,
): Promise<{ ids: string[]; refusals: string[] }> {
  const get = client(env);
  const ids = new Set<string>();
  const refusals: string[] = [];
  const pulls = await pullRequests(env, get);
  // A pushed commit may be in several, and its author must not approve it on another's.
  const authors = allowAuthor ? [] : pulls.map(({ user }) => user?.login);
  for (const pull of pulls) {
    for await (const comment of commentsOn(pull, get)) {
      const named = approvedIn(comment.body ?? '');
      if (named.length === 0 || !comment.user) continue;
      const reason = await objection(comment, comment.user, authors, get);
      if (reason) refusals.push(`The approval by ${comment.user.login} does not count: ${reason}.`);
      else for (const id of named) ids.add(id);
    }
  }
  return { ids: [...ids], refusals };
}
