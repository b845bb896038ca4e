import type { Git } from './git.js';
import { writeBlob } from './index-file.js';

/** Reflog entries that move a ref to a commit which already existed. Every other entry made its commit here. */
const ONLY_MOVES =
  /^(checkout|reset|branch|clone|fetch|update by push)|^(pull|merge)[^:]*: (fast-forward|storing head|forced-update)|\((start|finish|abort|reset)\)|\): fast-forward$|^$/i;

/** Stores the list of commits that refs point to now, and gives its id. Times would not do, since a commit's can be set. */
export function recordKnownCommits(git: Git, head: string | undefined): string {
  const tips = git.text(['for-each-ref', '--format=%(objectname)', 'refs/heads', 'refs/remotes', 'refs/tags']);
  return writeBlob(git, [tips, head].filter(Boolean).join('\n'));
}

export interface Authorship {
  own: Set<string>;
  /** For each own commit that a rebase or cherry-pick copied from somebody else's, the original. */
  originals: Map<string, string>;
}

const COPIES = /^cherry-pick|\((pick|continue)\)/;

/** A copy keeps the author's time and the subject, and so leads to its original. */
function originalsOf(
  git: Git,
  copies: string[],
  sources: string,
  isOwn: (commit: string) => boolean,
): Map<string, string> {
  const rows = (args: string[], input: string): string[][] =>
    git
      .text(['log', '--ignore-missing', '--no-merges', '--format=%H%x00%at %ae %s', ...args, '--stdin'], { input })
      .split('\n')
      .map((row) => row.split('\0'));
  if (copies.length === 0) return new Map();
  const copied = rows(['--no-walk'], `${copies.join('\n')}\n`);
  const oldest = copied.reduce(
    (time, [, key = '']) => Math.min(time, Number.parseInt(key, 10) || time),
    Date.now() / 1000,
  );
  const others = rows([`--max-age=${Math.floor(oldest)}`, '--remotes'], sources).filter(
    ([commit = '']) => !isOwn(commit),
  );
  const byKey = new Map(others.map(([commit = '', key]) => [key, commit]));
  return new Map(
    copied.flatMap(([commit = '', key]) => (key && byKey.has(key) ? [[commit, byKey.get(key) ?? '']] : [])),
  );
}

/** Which commits up to these tips were made in this clone after `known` was recorded. */
export function authorshipOf(git: Git, tips: string[], now: string, known: string): Authorship {
  const earlier = git.ask(['cat-file', 'blob', known])?.split('\n').filter(Boolean) ?? [];
  const input = `${[...tips, ...earlier.map((commit) => `^${commit}`)].join('\n')}\n`;
  const list = (...args: string[]): string[] =>
    git.text(['rev-list', '--ignore-missing', '--stdin', ...args], { input }).split('\n');
  const neverFetched = new Set(list('--not', '--remotes', 'FETCH_HEAD'));
  // A push puts a commit on a remote too, so the reflog has to say where it was made.
  const reflog = git.ask(['log', '--walk-reflogs', '--format=%H %gs', 'HEAD', '--branches', '--']) ?? '';
  const made = new Map(
    [...reflog.matchAll(/^(\w+) (.*)/gm)].flatMap(([, commit = '', action = '']) =>
      ONLY_MOVES.test(action) ? [] : [[commit, action]],
    ),
  );
  const own = new Set(list().filter((commit) => neverFetched.has(commit) || made.has(commit) || reflog === ''));
  const copies = [...own].filter((commit) => COPIES.test(made.get(commit) ?? ''));
  return {
    own,
    originals: originalsOf(git, copies, `${[...earlier, `^${now}`].join('\n')}\n`, (commit) => own.has(commit)),
  };
}
