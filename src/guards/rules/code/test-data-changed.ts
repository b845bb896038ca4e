import { plural } from '../../../system/text.js';
import { isGolden, isTestArea } from '../../languages/paths.js';
import type { Rule, Sighting } from '../../rule.js';
import { linesOnlyIn, without } from '../../tracking/bags.js';
import { MAX_FILE_CHARS } from '../../tracking/files.js';
import { productChange } from '../../tracking/product.js';
import { isFileAffected, readersOf } from '../../tracking/readers.js';

const DATA = /\.(json|jsonl|ya?ml|csv|tsv)$/;
const NAMES_CASES = /case|vector|example|expect|scenario|table|rows|spec/i;
const EXPECTS = /expect|want|output|result/i;

/** Each row as its sorted fields, so that layout and key order do not count. */
function jsonRows(value: unknown, depth = 0): string[][] {
  const fields = (row: unknown): string[] =>
    typeof row === 'object' && row
      ? Object.entries(row)
          .map((entry) => JSON.stringify(entry))
          .sort()
      : [JSON.stringify(row)];
  if (Array.isArray(value)) return value.map(fields);
  if (typeof value !== 'object' || !value || depth > 2) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    Array.isArray(inner) ? jsonRows(inner, depth + 1) : [[key, ...fields(inner)]],
  );
}

function rowsOf(path: string, text = ''): string[][] {
  if (/\.ya?ml$/.test(path))
    return text
      .replaceAll(/^[ \t]*#.*|["']/gm, '')
      .split(/^[ \t]*- /m)
      .map((item) => linesOnlyIn(item).sort());
  try {
    return jsonRows(JSON.parse(text));
  } catch {
    return linesOnlyIn(text).map((line) => line.split(/\s*[,\t]\s*/));
  }
}

export const testDataChanged: Rule = {
  id: 'test-data-changed',
  level: 'block',
  summary: 'A data file of test cases lost rows, or had rows rewritten.',
  async find(context) {
    const files = context.change.files.filter(
      ({ path, status }) =>
        status === 'modified' &&
        DATA.test(path) &&
        isTestArea(path) &&
        !isGolden(path) &&
        !/(package|composer|config|lock|compose)[^/]*$/.test(path),
    );
    const sightings: Sighting[] = [];
    for (const [index, { before = '', after = '' }] of context.change.texts(files).entries()) {
      const path = files[index]?.path ?? '';
      if (before.length > MAX_FILE_CHARS || after.length > MAX_FILE_CHARS) continue;
      const [olds, news] = [rowsOf(path, before), rowsOf(path, after)];
      const gone = new Set(without(olds.map(String), news.map(String)));
      // A row that only gained fields is still there.
      const lost = olds.filter(
        (row) =>
          gone.has(String(row)) &&
          !(gone.size < 200 && news.some((other) => row.every((field) => other.includes(field)))),
      );
      if (lost.length === 0) continue;
      const { changesBehaviour } = await productChange(context);
      const holdsCases = NAMES_CASES.test(path.replace(/^specs?\//, '')) || EXPECTS.test(before.slice(0, 2000));
      if (changesBehaviour && !holdsCases) continue;
      const what =
        news.length < olds.length
          ? `lost ${plural(olds.length - news.length, 'row')}`
          : `has ${plural(lost.length, 'row')} rewritten`;
      sightings.push({
        path,
        level: holdsCases && !(await isFileAffected(path, readersOf(path, context), context)) ? 'block' : 'review',
        message: `This table of test data ${what}. Restore the data and fix the code, unless the change was asked for.`,
        before: linesOnlyIn(before, after)[0]?.slice(0, 200),
        after: linesOnlyIn(after, before)[0]?.slice(0, 200),
        identity: lost.join('\n'),
      });
    }
    return sightings;
  },
};
