import { basename } from 'node:path';
import { emptyContract } from '../../src/contract/model.js';
import { isCode, isTestArea } from '../../src/guards/languages/paths.js';
import { runGuards } from '../../src/guards/run.js';
import { openChange } from '../../src/repo/diff.js';
import { Git } from '../../src/repo/git.js';
import { requireRepository } from '../../src/repo/repository.js';
import { Store } from '../../src/state/store.js';
import { describe, share } from './figures.js';

/** The newest commits with one parent that touch both tests and source. */
function commitsOf(git: Git, count: number): { commit: string; parent: string; subject: string }[] {
  const log = git.text([
    'log',
    '--no-merges',
    '--min-parents=1',
    '--no-renames',
    '--name-only',
    '--format=%x00%H %P %s',
    `-${count * 40}`,
  ]);
  return log
    .split('\0')
    .flatMap((entry) => {
      const [heading = '', ...paths] = entry.split('\n');
      const [commit = '', parent = '', ...words] = heading.split(' ');
      const code = paths.filter(isCode);
      return code.some(isTestArea) && !code.every(isTestArea) ? [{ commit, parent, subject: words.join(' ') }] : [];
    })
    .slice(0, count);
}

export async function scoreHistory(clones: string[], count: number, verbose: boolean): Promise<void> {
  const all = { commits: 0, blocked: 0, suppressed: 0, flagged: 0, crashed: 0 };
  const line = (name: string, { commits, blocked, suppressed, flagged, crashed }: typeof all): string =>
    `${name}: blocked ${share(blocked, commits)}, by a new suppression alone ${suppressed}, any finding ${flagged}, crashed ${crashed}`;
  for (const clone of clones) {
    const repository = requireRepository(clone);
    const git = new Git(repository, new Store(repository.gitDir));
    const own = { commits: 0, blocked: 0, suppressed: 0, flagged: 0, crashed: 0 };
    const add = (key: keyof typeof all): void => {
      own[key]++;
      all[key]++;
    };
    for (const { commit, parent, subject } of commitsOf(git, count)) {
      add('commits');
      try {
        const { findings } = await runGuards({
          change: openChange(git, parent, commit),
          policy: emptyContract(),
          contractPaths: [],
        });
        const blocks = findings.filter(({ level }) => level === 'block');
        const others = blocks.filter(({ rule }) => rule !== 'suppression-added');
        if (findings.length > 0) add('flagged');
        if (blocks.length > 0) add(others.length > 0 ? 'blocked' : 'suppressed');
        if (verbose && others.length > 0)
          console.log(
            [`  ${commit.slice(0, 8)} ${subject} (${others.length})`, ...others.slice(0, 2).map(describe)].join('\n'),
          );
      } catch (error) {
        add('crashed');
        console.error(commit, error);
      }
    }
    console.log(line(basename(clone), own));
  }
  console.log(line('all', all));
}
