import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { generate } from './support.mjs';

const FILES = 50_000;
const CHECKS = 10;

function timed(work) {
  const started = performance.now();
  work();
  return performance.now() - started;
}

/** Ten trivial checks through verify, and through a fresh worktree each. The second is given no other work to do. */
export async function run() {
  const repo = generate(FILES);
  const { git } = repo;
  try {
    const checks = Array.from({ length: CHECKS }, (_, index) => `  - { id: check-${index}, run: exit 0 }\n`);
    repo.write('done.yaml', `verify:\n${checks.join('')}`);
    git('commit', '-qam', 'checks');
    repo.write('src/sum.js', 'export const sum = (a, b) => b + a;\n');
    git('commit', '-qam', 'work');
    git('gc', '-q');

    const pooled = () => {
      const report = JSON.parse(repo.donewhen(['verify', '--base', 'HEAD~1', '--json']));
      if (report.verdict !== 'DONE' || report.checks.length !== CHECKS) throw new Error(JSON.stringify(report));
    };
    const temporary = repo.exec(process.execPath, ['-p', 'os.tmpdir()']).trim();
    const checkouts = () => readdirSync(temporary).filter((name) => name.startsWith('donewhen-verify-'));
    const worktree = join(repo.root, '../worktree');
    const fresh = () => {
      git('worktree', 'add', '--detach', '--quiet', worktree, 'HEAD');
      git('worktree', 'remove', '--force', worktree);
    };
    // They take turns, so that a slow moment of the machine hits both.
    const times = { pooled: [], removed: [], fresh: [] };
    for (let round = 0; round < CHECKS; round++) {
      times.fresh.push(timed(fresh));
      if (round % 3 !== 2) continue;
      const [started, before] = [performance.now(), checkouts()];
      times.pooled.push(timed(pooled));
      // verify removes a large checkout in the background, which must not slow the next round.
      while (checkouts().some((name) => !before.includes(name))) await sleep(50);
      times.removed.push(performance.now() - started);
    }
    const theirs = times.fresh.reduce((sum, time) => sum + time);
    const ours = (three) => {
      const median = three.toSorted((one, other) => one - other)[1];
      return `${(median / 1000).toFixed(1)} s, ${(theirs / median).toFixed(1)} times faster`;
    };
    console.log(`\n${CHECKS} trivial checks on ${FILES.toLocaleString('en-US')} files`);
    console.log(`  a fresh worktree for each        ${(theirs / 1000).toFixed(1)} s`);
    console.log(`  donewhen verify, until it exits  ${ours(times.pooled)}`);
    console.log(`  until its checkout is removed    ${ours(times.removed)}`);
  } finally {
    repo.remove();
  }
}
