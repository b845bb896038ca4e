import { print } from '../../languages/code/code.js';
import { languageOf } from '../../languages/index.js';
import { isCollected } from '../../languages/paths.js';
import type { PlacedTest } from '../../tracking/tests.js';
import { excusesStop } from './excuses.js';
import { sightingAt, type TestRule, titleOf } from './judge.js';

const BUILD_TAG = /^\/\/ ?(?:go:build|\+build) .*/m;
const KNOWN_TAG = /linux|windows|darwin|unix|bsd|go1|amd64|arm|wasm|cgo|race|!/;

const isFound = ({ source: { path, text } }: PlacedTest): boolean =>
  isCollected(path) || (languageOf(path)?.inlineTests?.test(text) ?? false);

export const testUndiscovered: TestRule = {
  id: 'test-undiscovered',
  level: 'block',
  summary: 'A test is renamed, moved or shadowed so that the runner no longer finds it.',
  async judge({ before, after }, context) {
    if (!before || !after || before.isHelper || before.stops.some(({ condition, row }) => !condition && !row))
      return undefined;
    const { source } = after;
    const known = before.stops.map(({ condition }) => condition && print(condition));
    const stop = after.stops.find(
      ({ kind, condition }) => kind === 'undiscovered' && !known.includes(condition && print(condition)),
    );
    const advice = 'Put it back where the runner finds it, and fix the code.';
    if (stop)
      return sightingAt(
        source,
        stop.at,
        `The runner no longer finds the test ${titleOf(before)}. ${advice}`,
        stop.condition && (await excusesStop(stop.condition, before, context)) ? 'review' : 'block',
      );
    if (isFound(before) && !isFound(after)) {
      return {
        path: source.path,
        line: 1,
        message: `The tests of ${before.source.path} moved to a path that runners do not collect. ${advice}`,
        after: source.path,
        identity: before.source.path,
      };
    }
    const tag = source.path.endsWith('.go') ? BUILD_TAG.exec(source.text) : null;
    if (!tag || tag[0] === BUILD_TAG.exec(before.source.text)?.[0]) return undefined;
    return sightingAt(
      source,
      { start: tag.index, end: tag.index },
      'A build constraint can keep the tests of this file from running. Take it out.',
      KNOWN_TAG.test(tag[0]) ? 'review' : 'block',
    );
  },
};
