import type { Level } from '../../../contract/model.js';
import { wordsOf } from '../../languages/code/chain.js';
import { type Code, namesIn, print, valuesIn } from '../../languages/code/code.js';
import type { GuardContext } from '../../rule.js';
import { identifiersIn } from '../../tracking/bags.js';
import { testHistories } from '../../tracking/history.js';
import { oncePerRun } from '../../tracking/once.js';
import { productChange } from '../../tracking/product.js';
import type { PlacedTest } from '../../tracking/tests.js';
import { isAffected } from './judge.js';

const PLATFORM =
  /platform|\bos\.(name|type|uname)|\bOS\.(win|mac)|\.OS\b|OperatingSystem|GOOS|GOARCH|win32|windows|darwin|linux|unix|posix|mac_?os|On(Os|Jre)|Jre|version|PY_?\d|pypy|miri|\bpanic\b|jruby|RUBY_|PHP_|target_|feature|\barch|importorskip|[rR]equires|extension_loaded|_exists|typeof|which|LookPath|gete?uid|Short\b|\bis_?(win|mac)|\bhas_?[A-Z_]|hasattr|browserName|available|support|defined|NET\w*\d|NETFRAME/i;

/** A condition on the machine that runs the test, not on the test's outcome. */
export const isPlatformCondition = (condition: Code): boolean =>
  PLATFORM.test(`${print(condition)} ${condition.via ?? ''} ${condition.text} ${[...namesIn(condition)].join(' ')}`);

/** Conditions that hold nearly everywhere, or on something that the test did without until now. */
const SWEEPING =
  /importorskip|feature|binary===?\[[^\]]*"[lL]inux"|binary!==?\[[^\]]*"(win32|[wW]indows|nt)"|binary>=?\[[^,]*version[^,]*,(list)?\[?[0-3]\b(,\d\])?\]/;

/** A switch that somebody has to turn on is no property of the machine. */
const IS_OPT_IN = /^not\[.*(environ|[gG]etenv|\benv\.|\bENV\b|Short\()/;

/** Whether a new condition on a test that ran before may well be needed. */
export async function excusesStop(condition: Code, test: PlacedTest, context: GuardContext): Promise<boolean> {
  const isSweeping = SWEEPING.test(print(condition) + condition.text) && condition.kind !== 'not';
  return (
    isPlatformCondition(condition) &&
    !IS_OPT_IN.test(print(condition)) &&
    (!isSweeping ||
      (await isAffected(test, context)) ||
      context.change.files.some(({ path }) => path.endsWith('.toml')))
  );
}

/** The inputs of the exact checks that the change brings: a case that went may now have another outcome. */
const retriedInputs = oncePerRun(async (context) => {
  const gained = (await testHistories(context)).flatMap(({ after, gained }) => (after?.stops.length ? [] : gained));
  const exact = gained.filter(({ flaw, relation }) => !flaw && /equal|throws/.test(relation));
  return new Set(exact.flatMap(({ subject }) => valuesIn(subject)));
});

/**
 * The level for a check that is gone, by what left the product with it: nothing when the feature went,
 * `review` when the code under test lost something that the check names.
 */
export async function removalLevel(test: PlacedTest, code: Code[], context: GuardContext): Promise<Level | undefined> {
  const { removed, lostWords, lostText } = await productChange(context);
  const names = code.flatMap((item) => [...namesIn(item)]);
  const values = code.flatMap(valuesIn);
  const modules = names.map(
    (name) =>
      test.model.imports
        .get(name)
        ?.split(/[/.]/)
        .findLast((piece) => !/^[cm]?[jt]sx?$/.test(piece)) ?? '',
  );
  if ([...names, ...modules].some((name) => removed.has(name))) return undefined;
  if (!(await isAffected(test, context))) return 'block';
  const words = [...names, ...values.flatMap(identifiersIn), ...identifiersIn(test.title), ...wordsOf(test.title)];
  const isNamed =
    words.some((word) => word.length > 2 && lostWords.has(word)) ||
    values.some((value) => value.length > 2 && lostText.includes(value));
  const retried = await retriedInputs(context);
  const isRetried = values.some((value) => value.length > 3 && retried.has(value));
  return isNamed || isRetried || (await productChange(context)).isReworked ? 'review' : 'block';
}
