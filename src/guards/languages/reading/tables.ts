import { lastName } from '../code/chain.js';
import { argumentsOf, type Code, isCollection, make, part, some } from '../code/code.js';
import { unkeyed } from './scope.js';

const BUILDS_LIST = /^(of|asList|listOf|arguments|param|Arguments|TestCaseData)$/;
const PASSES_THROUGH = /^(iter|into_iter|stream|freeze|list|sorted|tuple)$/;

/** `pytest.param(1, 2)` and `Arguments.of(1, 2)` are plain rows. */
export function cellsOf(row: Code): Code {
  if (row.kind !== 'call' || !BUILDS_LIST.test(lastName(row))) return row;
  return make(
    'list',
    row,
    '',
    argumentsOf(row).filter(({ kind }) => kind !== 'pair'),
  );
}

/** The items of a resolved table, when the text lists them. A record gives its pairs. */
export function rowsOf(table: Code): readonly Code[] | undefined {
  if (isCollection(table)) return table.parts.some(({ text }) => /^(\.\.\.|\*)$/.test(text)) ? undefined : table.parts;
  if (table.kind !== 'call' && table.kind !== 'member') return undefined;
  const name = lastName(table);
  if (table.kind === 'call' && BUILDS_LIST.test(name)) return argumentsOf(table);
  const source = table.kind === 'member' ? part(table, 0) : (table.parts[1] ?? part(part(table, 0), 0));
  if (PASSES_THROUGH.test(name)) return rowsOf(source);
  return /^(items|entries)$/.test(name) && source.kind === 'record'
    ? source.parts.map((item) => make('list', item, '', item.parts))
    : undefined;
}

/** What a loop or a test binds for one row. */
export function boundRow(row: Code, binding: Code, isKeyed: boolean): Code {
  if (isKeyed)
    return make('list', row, '', [row.kind === 'pair' ? part(row, 0) : make('name', row, 'index'), unkeyed(row)]);
  const cells = cellsOf(unkeyed(row));
  if (binding.kind !== 'list')
    return cells !== row && row.kind === 'call' && cells.parts.length === 1 ? part(cells, 0) : cells;
  return cells.kind === 'list' ? cells : make('list', row, '', [cells]);
}

const NARROWS = /^(filter|slice|take|skip|reject|select|first|drop|Where|Take|Skip|limit|array_slice|array_filter)$/;

export const isNarrowing = (code: Code): boolean =>
  (code.kind === 'call' && NARROWS.test(lastName(code))) || (code.kind === 'other' && /^(:|if)$/.test(code.text));

function lengthOfRange(table: Code): number {
  if (lastName(table) !== 'range') return Number.NaN;
  const [start = 0, end, step = 1] = argumentsOf(table).map(({ text }) => Number(text || Number.NaN));
  return end === undefined ? start : (end - start) / step;
}

/** For tables whose rows the text does not list. */
export const isNarrowed = (was: Code, now: Code): boolean =>
  (some(now, isNarrowing) && !some(was, isNarrowing)) || lengthOfRange(now) < lengthOfRange(was);
