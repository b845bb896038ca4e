import { stemOf } from '../../guards/languages/paths.js';
import type { Claim } from '../claims/find.js';
import { absent, backed, type Case, isAfter, lastEdit, quoted, theEdit, type Weight } from './case.js';
import type { Search } from './model.js';
import { weighCheck } from './weigh-checks.js';

const COMMON = /^(function|const|class|import|export|from|return|def|func|type|the|TODO|FIXME)$/;

const symbolsIn = (text: string): string[] =>
  (text.replaceAll(/\\\w/g, ' ').match(/[A-Za-z_$][\w$]{2,}/g) ?? []).filter((word) => !COMMON.test(word));

/** `strict` wants a search for the changed symbol. Otherwise a pass of all the tests will do too. */
export function weighReach(claim: Claim, facts: Case, strict: boolean): Weight {
  const { message, ledger, changedPaths = [] } = facts;
  const paths = [...ledger.edits.map(({ path }) => path), ...changedPaths.slice(0, 200)].filter(Boolean);
  const named = [...message.matchAll(/`([\w$.]+)(?:\(\))?`/g)].flatMap(([, code = '']) => symbolsIn(code));
  const changed = [...named, ...ledger.edits.map(({ text = '' }) => text), ...paths.map(stemOf)]
    .join(' ')
    .toLowerCase();
  const fits = ({ pattern, paths: within, found }: Search): boolean => {
    // A search of the edited file alone says nothing about the others.
    if (within.length > 0 && within.every((path) => /\.\w+$/.test(path) && paths.includes(path))) return false;
    const symbols = symbolsIn(pattern);
    const isChanged = (symbol: string): boolean =>
      changed.includes(symbol.toLowerCase()) || (/[a-z][A-Z]|_/.test(symbol) && message.includes(symbol));
    return (
      symbols.some(isChanged) ||
      (symbols.length > 0 && (paths.length === 0 || paths.some((path) => found.includes(path))))
    );
  };
  const edit = lastEdit(facts);
  const search = ledger.searches.findLast(fits);
  if (search && isAfter(search, edit)) return backed(`the code was searched for ${quoted(search.pattern)}`);
  if (!strict) {
    const tests = weighCheck({ kind: 'tests_pass', sentence: claim.sentence, scope: 'all' }, 'tests', facts);
    if (tests.standing === 'backed') return backed(tests.why);
  }
  const symbol = symbolsIn(search?.pattern ?? '')[0] ?? named[0] ?? 'SYMBOL';
  const why = search
    ? `the search for ${quoted(search.pattern)} came before ${theEdit(edit)}`
    : 'there was no search for the changed symbol';
  return absent(facts, why, `git grep -n ${symbol.replaceAll('$', '\\$')}`);
}
