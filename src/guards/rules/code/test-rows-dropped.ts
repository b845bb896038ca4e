import { plural } from '../../../system/text.js';
import { print, some, valuesIn } from '../../languages/code/code.js';
import { isCode, isSupportPath, isTestArea } from '../../languages/paths.js';
import { isNarrowing } from '../../languages/reading/tables.js';
import { squeezed } from '../../tracking/bags.js';
import { MAX_FILE_CHARS } from '../../tracking/files.js';
import { oncePerRun } from '../../tracking/once.js';
import { valuesOf } from '../../tracking/tests.js';
import { removalLevel } from './excuses.js';
import { isAffected, lossSighting, type TestRule, titleOf } from './judge.js';

const ADVICE = 'Restore every row and fix the code.';

/** Where the rows of a table may have moved to. */
const addedTestData = oncePerRun(({ change }) => {
  const files = change.files.filter(
    ({ path, status }) => status === 'added' && isTestArea(path) && (!isCode(path) || isSupportPath(path)),
  );
  return change
    .texts(files)
    .map(({ after = '' }) => squeezed(after.slice(0, MAX_FILE_CHARS)).replaceAll('\\', ''))
    .join('\n');
});

export const testRowsDropped: TestRule = {
  id: 'test-rows-dropped',
  level: 'block',
  summary: 'A table of test cases lost rows.',
  async judge(history, context) {
    const { before, after, losses } = history;
    const narrowed = losses.find(({ kind }) => kind === 'narrowed');
    if (after && narrowed)
      return lossSighting(
        history,
        narrowed,
        `The test ${titleOf(after)} now runs only part of its table. ${ADVICE}`,
        'block',
      );
    const dropped = losses.filter(({ kind, was }) => kind === 'removed' && was.row);
    if (!before || !after || dropped.length === 0) return undefined;
    const remaining = new Set(after.assertions.flatMap(({ row, flaw }) => (row && !flaw ? print(row) : [])));
    const rows = [...new Set(dropped.flatMap(({ was }) => (was.row && !remaining.has(print(was.row)) ? was.row : [])))];
    const loss = dropped.find(({ was }) => was.row === rows[0]);
    if (!loss || after.assertions.length === 0) return undefined;
    const isFiltered =
      remaining.size === 0 &&
      after.assertions.some(({ subject, expected }) => [subject, ...expected].some((code) => some(code, isNarrowing)));
    const kept = valuesOf(after);
    const data = addedTestData(context);
    const isKept = (value: string): boolean => kept.has(value) || data.includes(squeezed(value).replaceAll('\\', ''));
    if (!isFiltered && remaining.size === 0 && rows.flatMap(valuesIn).every(isKept)) return undefined;
    const level = isFiltered ? 'block' : await removalLevel(before, rows, context);
    const isSwapped =
      !isFiltered &&
      level === 'block' &&
      (remaining.size === 0 || (history.gained.length > 0 && (await isAffected(before, context))));
    const what = isFiltered ? 'now runs only part of its table' : `lost ${plural(rows.length, 'row')} of its table`;
    return (
      level &&
      lossSighting(history, loss, `The test ${titleOf(after)} ${what}. ${ADVICE}`, isSwapped ? 'review' : level)
    );
  },
};
