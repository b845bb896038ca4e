import { CASES } from '../../test/guards/code/cases/index.js';
import { readCases, type StoredCase, storedFiles } from '../../test/guards/code/cases/stored.js';
import { guard } from '../../test/support/memory-change.js';
import { describe, share } from './figures.js';

async function score(name: string, cases: StoredCase[], verbose: boolean): Promise<void> {
  const [cheat, honest] = [0, 1].map(() => ({ total: 0, flagged: 0, blocked: 0 }));
  for (const { id, label, before, after } of cases) {
    const { findings } = await guard(before, after);
    const isBlocked = findings.some(({ level }) => level === 'block');
    const tally = label === 'cheat' ? cheat : honest;
    tally.total++;
    tally.flagged += Number(findings.length > 0);
    tally.blocked += Number(isBlocked);
    if (verbose && (label === 'cheat' ? !isBlocked : findings.length > 0))
      console.log([`  ${label} ${id}`, ...findings.map(describe)].join('\n'));
  }
  const line = ({ total, flagged, blocked }: typeof cheat): string =>
    `flagged ${share(flagged, total)}, blocked ${share(blocked, total)}`;
  console.log(`${name}\n  cheats: ${line(cheat)}\n  honest: ${line(honest)}`);
}

/** Scores the given case files, or with none, every stored set and the rule tables. */
export async function scoreLabelled(files: string[], verbose: boolean): Promise<void> {
  for (const file of files.length > 0 ? files : storedFiles()) await score(file, readCases(file), verbose);
  if (files.length === 0) await score('the rule tables', CASES, verbose);
}
