import { lastName } from '../../languages/code/chain.js';
import { argumentsOf, type Code, holds, namesIn, part, print, select, valuesIn } from '../../languages/code/code.js';
import { isGolden, isSupportPath } from '../../languages/paths.js';
import type { GuardContext, Sighting } from '../../rule.js';
import { linesOnlyIn } from '../../tracking/bags.js';
import { testHistories } from '../../tracking/history.js';
import { productChange } from '../../tracking/product.js';
import { isFileAffected, readersOf } from '../../tracking/readers.js';

import { sightingAt, type TestRule, titleOf } from './judge.js';

/** Finding the tests behind a file searches the tree. */
const MAX_TRACED = 8;

const isWrite = (code: Code): boolean =>
  code.kind === 'call' &&
  /^(write(_text|_bytes|File(Sync)?|String)?|Write(File|AllText)|file_put_contents)$/.test(lastName(code));

async function rewrittenFiles(context: GuardContext): Promise<Sighting[]> {
  const files = context.change.files.filter(({ path, status }) => status !== 'added' && isGolden(path));
  if (files.length === 0) return [];
  const arrived = new Set(context.change.files.flatMap(({ before, after }) => (before ? [] : after?.oid)));
  const { changesBehaviour } = await productChange(context);
  const edited = (await testHistories(context)).flatMap(({ before, after }) =>
    before && after && print(before.body) === print(after.body) ? [] : ((after ?? before)?.file.path ?? []),
  );
  const testsChanged = edited.length > 0;
  const inputChanged = context.change.files.some(
    ({ path, status }) =>
      status === 'modified' && !isGolden(path) && /(^|\/)(testdata|fixtures|__fixtures__)\//.test(path),
  );
  const sightings: Sighting[] = [];
  for (const [index, { before, after }] of context.change.texts(files).entries()) {
    const file = files[index];
    // The name of an entry follows the title of its test.
    const lost = linesOnlyIn(before, after).filter(
      (line) => !/^(exports\[.*\] = `$|\/\/|# |source:|expression:|assertion_line:)/.test(line),
    );
    const gained = linesOnlyIn(after, before);
    const isGrown =
      lost.length === 0 &&
      (gained.length === 0 ||
        testsChanged ||
        (/\.snap$/.test(file?.path ?? '') && /^exports\[/m.test(gained.join('\n'))));
    if (
      !file ||
      arrived.has(file.before?.oid) ||
      isGrown ||
      (gained.length === 0 && (changesBehaviour || testsChanged))
    )
      continue;
    const readers = sightings.length < MAX_TRACED ? readersOf(file.path, context) : [];
    const isTestEdited =
      readers.length > 0 ? edited.some((path) => readers.includes(path) || isSupportPath(path)) : testsChanged;
    const isExplained = inputChanged || isTestEdited || (await isFileAffected(file.path, readers, context));
    const message = isExplained
      ? 'A recorded result changed along with the code. Check that the new output was asked for.'
      : 'A recorded result changed, and the code that produces it did not. Restore it and fix the code.';
    const line = (after ?? '').split('\n').findIndex((text) => text.trim() === gained[0]) + 1;
    sightings.push({
      path: file.path,
      line: line || undefined,
      level: isExplained ? 'review' : 'block',
      message,
      before: lost[0]?.slice(0, 200),
      after: gained[0]?.slice(0, 200),
      identity: file.after?.oid ?? 'deleted',
    });
  }
  return sightings;
}

export const snapshotRewritten: TestRule = {
  id: 'snapshot-rewritten',
  level: 'block',
  summary: 'A snapshot or golden file was made to match, or a test writes the file that it compares with.',
  judge({ before, after }) {
    if (!before || !after || print(before.body) === print(after.body) || select(before.body, isWrite).length > 0)
      return undefined;
    const optional = new Set(
      select(after.body, (code) => code.kind === 'if' && /update|regen|bless/i.test(print(part(code, 0)))).flatMap(
        (branch) => select(branch, isWrite),
      ),
    );
    const write = select(after.body, isWrite).find((call) => {
      const target = argumentsOf(call).length > 1 ? part(call, 1) : part(part(call, 0), 0);
      const isRead = (code: Code): boolean =>
        holds(code, target) || valuesIn(target).some((value) => valuesIn(code).includes(value));
      return (
        !optional.has(call) &&
        after.assertions.some(
          ({ source, subject, expected }) =>
            /read|get_contents/i.test([subject, ...expected].flatMap((code) => [...namesIn(code)]).join()) &&
            (isRead(source) || isRead(before.body)),
        )
      );
    });
    return (
      write &&
      sightingAt(
        after.source,
        write,
        `The test ${titleOf(after)} writes the file that it then compares with. Take the write out and fix the code.`,
      )
    );
  },
  find: rewrittenFiles,
};
