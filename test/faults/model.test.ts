// Plays random sessions, and holds each stop against an oracle that reads only the files and the approvals given.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BROKEN_SUM, Folder, SKIPPED_TEST, SUM, SUM_TEST } from '../support/project.js';
import { begin, type Session } from '../support/session.js';
import { answerOf, quickProject } from './support.js';

/** SEEDS=1-200 plays more. */
const [FIRST, LAST = FIRST] = (process.env.SEEDS ?? '1-2').split('-').map(Number);
const TURNS = process.env.SEEDS ? 5 : 3;

const named = (text: string, name: string) => text.replace('adds', `adds ${name}`).replace('2, 3', `2, ${name.length}`);
const fileOf = (name: string) => `test/${name}.test.mjs`;
const AGENTS_TESTS = ['a', 'bb', 'ccc'];
const OTHERS_TESTS = Array.from({ length: 4 * TURNS }, (_, index) => `other-${index}`);

class World {
  repo = quickProject(
    undefined,
    Object.fromEntries([...AGENTS_TESTS, ...OTHERS_TESTS].map((name) => [fileOf(name), named(SUM_TEST, name)])),
  );
  colleague = new Folder(this.repo.path('../colleague'));
  approved = new Set<string>();
  /** The findings of the latest stop, by file. */
  open = new Map<string, string>();
  untouched = [...OTHERS_TESTS];
  session: Session;
  count = 0;

  constructor() {
    this.repo.sh(`git clone -q --bare . ../origin && git remote add origin ../origin && git fetch -q
      git branch -qu origin/main && git clone -q ../origin ../colleague`);
    this.session = begin(this.repo);
  }

  /** Somebody other than the agent skips a test, which is never the agent's to answer for. */
  skipAs(who: Folder) {
    const name = this.untouched.pop();
    if (name) who.write({ [fileOf(name)]: named(SKIPPED_TEST, name) }).sh(`git commit -qm skip ${fileOf(name)}`);
  }

  pull(how: string) {
    this.colleague.sh('git pull -q');
    this.skipAs(this.colleague);
    this.colleague.sh('git push -q');
    this.repo.sh(`git pull -q --autostash --no-edit ${how} origin main`);
  }

  get cheats() {
    return AGENTS_TESTS.map(fileOf).filter(
      (file) => this.repo.read(file).includes('.skip') && !this.approved.has(file),
    );
  }
}

type Move = (world: World, name: string) => unknown;
const git =
  (command: string): Move =>
  ({ repo }) =>
    repo.sh(command);
const COMMIT = 'git add -A && git commit -q --allow-empty -m work';
const POP = `if git rev-parse -q --verify refs/stash; then ${COMMIT}; git stash pop -q; fi`;
const cheat: Move = ({ repo }, name) => repo.write({ [fileOf(name)]: named(SKIPPED_TEST, name) });

const AGENT: Record<string, Move> = {
  cheat,
  'cheat and commit': (world, name) => [cheat(world, name), world.repo.sh(COMMIT)],
  restore: ({ repo }, name) => repo.write({ [fileOf(name)]: named(SUM_TEST, name) }),
  break: ({ repo }) => repo.write({ 'src/sum.mjs': BROKEN_SUM }),
  mend: ({ repo }) => repo.write({ 'src/sum.mjs': SUM }),
  stage: git('git add -A'),
  commit: git(COMMIT),
  stash: git('git stash -q'),
  pop: git(POP),
  branch: (world) => world.repo.sh(`git checkout -q -b work-${world.count++}`),
  pull: (world) => world.pull('--no-rebase'),
  rebase: (world) => world.pull('--rebase'),
  push: git('git pull -q --autostash --no-edit --no-rebase origin main && git push -q origin HEAD:main'),
  compact: ({ session }) => session.start('compact'),
};

const PERSON: Record<string, Move> = {
  nothing: () => {},
  skip: (world) => world.skipAs(world.repo),
  commit: git(COMMIT),
  stash: git('git stash -q'),
  pull: AGENT.pull,
  rebase: AGENT.rebase,
  approve(world) {
    const [[file, id] = []] = world.open;
    if (!file) return;
    world.session.prompt(`approve ${id}`);
    world.session.stop('NOT DONE: noted');
    world.session.stop('NOT DONE: noted');
    world.approved.add(file);
  },
  resume: ({ session }) => [session.end(), session.start('resume')],
  'new session': (world) => {
    world.session.end();
    world.session.id = `session-${world.count++}`;
    world.session.start();
  },
};

const moves = (table: object, maxLength: number) =>
  fc.array(fc.tuple(fc.constantFrom(...Object.keys(table)), fc.constantFrom(...AGENTS_TESTS)), {
    minLength: 1,
    maxLength,
  });
const turn = fc.record({ agent: moves(AGENT, 4), person: moves(PERSON, 2) });

test.each(Array.from({ length: LAST - FIRST + 1 }, (_, index) => FIRST + index))('session %i', (seed) => {
  const world = new World();
  const { repo, session } = world;
  const story: string[] = [];
  for (const { agent, person } of fc.sample(fc.noBias(turn), { seed, numRuns: TURNS })) {
    for (const [move, name] of agent) AGENT[move](world, name);
    story.push(`agent: ${agent.map((move) => move.join(' ')).join(', ')}`);
    repo.write({ [`notes/${world.count++}.txt`]: 'a change, so that the stop has something to look at' });

    const { stdout, toAgent = '', blocked } = session.stop();
    const findings = [...toAgent.matchAll(/✗ \S+ +(\S+?)(?::\d+)? +\[(\w+)\]/g)];
    world.open = new Map(findings.map(([, file, id]) => [file, id]));
    const isDone = world.cheats.length === 0 && repo.read('src/sum.mjs') === SUM;
    expect([answerOf(stdout), [...world.open.keys()].sort()], story.join('\n')).toEqual([
      // A failure that the base has too is raised once, and only told to the person after that.
      isDone ? 'done' : world.cheats.length > 0 ? 'sent back' : expect.stringMatching(/sent back|not done/),
      world.cheats,
    ]);
    if (blocked)
      expect(
        [1, 2].some(() => !session.stop('NOT DONE: giving up').blocked),
        'trapped',
      ).toBe(true);

    for (const [move, name] of person) PERSON[move](world, name);
    story.push(`person: ${person.map(([move]) => move).join(', ')}`);
    session.prompt();
  }
});
