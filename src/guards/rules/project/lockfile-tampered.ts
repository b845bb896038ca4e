import type { FileTexts } from '../../../repo/change.js';
import { groupBy } from '../../../system/group.js';
import { listSome } from '../../../system/text.js';
import type { Dependency } from '../../dependencies/ecosystem.js';
import { compareLocks, isRepository, type LockProblem } from '../../dependencies/lockfiles/compare.js';
import { lockFormatOf } from '../../dependencies/lockfiles/index.js';
import { readManifests } from '../../dependencies/manifests.js';
import type { GuardContext, Rule, Sighting } from '../../rule.js';
import { locate } from '../../toolchain/formats/lines.js';
import { readOrNote } from '../../toolchain/formats/parse.js';

const WORDING: Record<LockProblem['kind'], (packages: string, now: string) => string> = {
  moved: (packages, now) => `The lockfile now takes ${packages} from another place, ${now}.`,
  foreign: (packages, now) => `The lockfile adds ${packages} from ${now}, a place that it did not use before.`,
  swapped: (packages, now) => `The lockfile installs ${now} in place of ${packages}, which no manifest asks for.`,
  rehashed: (packages) => `The lockfile expects other bytes for the same version of ${packages}.`,
  unhashed: (packages) => `The lockfile lost the checksum of ${packages}.`,
};

/** A source that a manifest declares is a dependency like any other, and the allowlist decides on it. */
async function undeclared({ change }: GuardContext, problems: LockProblem[]): Promise<LockProblem[]> {
  if (problems.length === 0) return [];
  const declared = (await readManifests(change.after)).flatMap(({ dependencies }) => dependencies);
  const redirected = new Set(declared.map(({ declaredAs }) => declaredAs));
  const hosts = (dependencies: Dependency[]): unknown[] =>
    dependencies.filter(({ registry }) => registry).map(({ name }) => name.toLowerCase().split('/')[0]);
  // A registry that the same change introduces may supply new packages, but does not excuse moving old ones.
  const [current, settled] = [
    hosts(declared),
    hosts((await readManifests(change.before)).flatMap(({ dependencies }) => dependencies)),
  ];
  return problems.filter(({ kind, locked, now }) => {
    if (kind === 'rehashed' || kind === 'unhashed') return true;
    return !redirected.has(locked.name) && !(kind === 'foreign' ? current : settled).includes(now);
  });
}

function sighting(path: string, texts: FileTexts, problems: LockProblem[]): Sighting[] {
  const [first] = problems;
  if (!first) return [];
  const { kind, locked, now, was } = first;
  const packages = problems.map(({ locked }) => `${locked.name} ${locked.version}`);
  const place = locate(texts.after, [now, locked.name], texts.before);
  // Yarn's default registry has two names, and which one is written depends on the machine.
  const doubtful =
    kind === 'unhashed' || (kind === 'foreign' && (isRepository(locked.address) || path.endsWith('yarn.lock')));
  return [
    {
      path,
      line: place?.line,
      before: locate(texts.before, [was ?? ''], texts.after)?.text,
      after: place?.text,
      level: doubtful ? 'review' : 'block',
      message: `${WORDING[kind](listSome(packages), now)} Restore the lockfile and let the package manager update it.`,
      identity: problems.map((problem, index) => `${kind} ${packages[index]} ${problem.now}`).join('\n'),
    },
  ];
}

async function inspect(context: GuardContext, path: string, texts: FileTexts): Promise<Sighting[]> {
  const { before, after } = texts;
  const format = lockFormatOf(path);
  if (!format || before === undefined || after === undefined) return [];
  const found = await readOrNote(context, path, async () =>
    compareLocks(await format.read(before), await format.read(after)),
  );
  const problems = await undeclared(context, found ?? []);
  const groups = groupBy(problems, ({ kind, now }) => (kind.endsWith('hashed') ? kind : `${kind} ${now}`));
  return [...groups.values()].flatMap((group) => sighting(path, texts, group));
}

export const lockfileTampered: Rule = {
  id: 'lockfile-tampered',
  level: 'block',
  summary: 'A locked package comes from another host, or has other bytes at the same version',
  async find(context) {
    const files = context.change.files.filter(({ path, status }) => status === 'modified' && lockFormatOf(path));
    const texts = context.change.texts(files);
    return (await Promise.all(files.map(({ path }, index) => inspect(context, path, texts[index] ?? {})))).flat();
  },
};
