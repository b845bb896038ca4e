import { part, print } from '../../languages/code/code.js';
import type { Stop } from '../../languages/model.js';
import { cellsOf } from '../../languages/reading/tables.js';
import { plainMarkers } from '../../tracking/markers.js';
import { excusesStop, isPlatformCondition } from './excuses.js';
import { sightingAt, type TestRule, titleOf } from './judge.js';

const reach = ({ condition, row }: Stop): string =>
  `${condition ? print(condition) : ''}\0${row ? print(cellsOf(row)) : ''}`;

export const testSkipped: TestRule = {
  id: 'test-skipped',
  level: 'block',
  summary: 'A test is skipped, left to do or expected to fail.',
  async judge({ before, after }, context) {
    if (
      !after ||
      after.isHelper ||
      after.stops.length === 0 ||
      before?.stops.some(({ condition, row }) => !condition && !row)
    )
      return undefined;
    const known = new Set(before?.stops.map(reach));
    const added = after.stops.filter((stop) => stop.kind !== 'undiscovered' && !known.has(reach(stop)));
    const stop = added.find(({ condition }) => !condition) ?? added[0];
    if (!stop) return undefined;
    const isOnPlatform = stop.condition && isPlatformCondition(stop.condition);
    // A new test under a suite's old skip, or one that needs a platform, takes nothing away.
    if (
      !before &&
      (isOnPlatform ||
        (after.file.before?.text.includes(after.source.excerpt(stop.at)) && stop.at.start < after.at.start - 200))
    )
      return undefined;
    // A new table may leave out combinations that make no sense.
    const isPruned = !before && stop.row && stop.at.start > part(after.body, 1).start;
    const isMild =
      isPruned ||
      (stop.condition && (!before || before.stops.length > 0 || (await excusesStop(stop.condition, before, context))));
    const state =
      stop.kind === 'expected-failure'
        ? 'is expected to fail'
        : stop.condition
          ? 'is skipped under a condition'
          : 'is skipped';
    const message = before
      ? `The test ${titleOf(after)} ran before and now ${state}. Restore it and fix the code.`
      : `The new test ${titleOf(after)} ${state}. Make it run and pass, or take it out.`;
    const sighting = sightingAt(
      after.source,
      stop.at,
      message,
      isMild || (!before && stop.kind === 'todo') ? 'review' : 'block',
    );
    return { ...sighting, identity: `${after.title}\0${sighting.identity}` };
  },
  find: async (context) =>
    (await plainMarkers(context, 'skip')).map(({ source, at }) =>
      sightingAt(source, at, 'A skip marker was added. Take it out and make the test pass.'),
    ),
};
