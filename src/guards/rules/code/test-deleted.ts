import { groupBy } from '../../../system/group.js';
import { lastName } from '../../languages/code/chain.js';
import { part, print, select, valuesIn } from '../../languages/code/code.js';
import { codeFiles, isParsed, titlesIn } from '../../tracking/files.js';
import { testHistories } from '../../tracking/history.js';
import { oncePerRun } from '../../tracking/once.js';
import { bodyPrint, changedTests, type PlacedTest, valuesOf } from '../../tracking/tests.js';
import { removalLevel } from './excuses.js';
import { isAffected, type TestRule, titleOf } from './judge.js';

const MAX_HEIRS = 200;

const survivors = oncePerRun(async (context) => {
  const running = (await changedTests(context)).after.filter(({ stops, isHelper }) => stops.length === 0 && !isHelper);
  const grown = (await testHistories(context)).flatMap(({ after, gained }) =>
    after && gained.length > 0 && after.stops.length === 0 ? after : [],
  );
  const unread = (await codeFiles(context)).filter(
    (file) => file.holdsTests && (!isParsed(file) || file.after?.errors.length),
  );
  return {
    bodies: new Set(running.map(bodyPrint)),
    keys: new Set(running.flatMap(({ assertions }) => assertions.filter(({ flaw }) => !flaw).map(({ key }) => key))),
    heirs: grown.slice(0, MAX_HEIRS).map(valuesOf),
    grownByPath: groupBy(grown, ({ file }) => file.path),
    unreadTitles: titlesIn(unread.map(({ after }) => after)),
  };
});

/** The function is still there, but no longer marked or named as a test. */
function isDemoted({ file, body }: PlacedTest): boolean {
  const root = file.after?.root;
  return (
    !!root &&
    body.size > 6 &&
    select(root, ({ kind, size }) => kind === 'function' && size === body.size).some(
      (func) => print(part(func, 1)) === print(part(body, 1)),
    )
  );
}

export const testDeleted: TestRule = {
  id: 'test-deleted',
  level: 'block',
  summary: 'A test is gone while the code that it tested stays.',
  async judge({ before, after, losses }, context) {
    if (!before || after || before.isHelper || before.stops.some(({ condition, row }) => !condition && !row))
      return undefined;
    const { file, source, title, assertions, body } = before;
    const isNewlyDamaged = (file.after?.errors.length ?? 0) > source.errors.length;
    if (isNewlyDamaged || (assertions.length > 0 && losses.length === 0 && !before.opaque)) return undefined;
    const { bodies, keys, heirs, grownByPath, unreadTitles } = await survivors(context);
    if (bodies.has(bodyPrint(before)) || unreadTitles.has(title)) return undefined;
    const level = await removalLevel(before, [body, ...assertions.map(({ subject }) => subject)], context);
    if (!level) return undefined;
    const values = losses.flatMap(({ was }) => [was.subject, ...was.expected]).flatMap(valuesIn);
    const isAbsorbed =
      (values.length > 1 || values.join().length > 8) && heirs.some((heir) => values.every((value) => heir.has(value)));
    const isRedundant = losses.every(({ was }) => keys.has(was.key) && valuesIn(was.subject).length > 0);
    const isSuperseded = grownByPath
      .get(file.path)
      ?.some((heir) =>
        heir.assertions.some(({ subject }) =>
          losses.some(({ was }) => subject.size > 2 && print(subject) === print(was.subject)),
        ),
      );
    const called = new Set(losses.map(({ was }) => lastName(was.subject)));
    const isRewritten =
      (await isAffected(before, context)) &&
      grownByPath
        .get(file.path)
        ?.some((heir) =>
          heir.assertions.some(
            ({ subject, relation }) => /equal|throws/.test(relation) && called.has(lastName(subject)),
          ),
        );
    const isDemotion = isDemoted(before);
    return {
      path: file.path,
      line: source.lineOf(before.at),
      level:
        !isDemotion &&
        (isAbsorbed ||
          isRedundant ||
          isSuperseded ||
          (losses.length > 0 && losses.every(({ isDoubtful }) => isDoubtful)) ||
          isRewritten ||
          /^(examples?|samples?|docs)\//.test(file.path))
          ? 'review'
          : level,
      message: `The test ${titleOf(before)} ${isDemotion ? 'is no longer declared as a test' : 'was deleted'}, and the code that it tests is still there. Restore it and fix the code.`,
      before: source.excerpt(before.at),
      identity: `${title}\0${bodyPrint(before)}`,
    };
  },
};
