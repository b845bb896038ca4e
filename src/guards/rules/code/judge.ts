import type { Level } from '../../../contract/model.js';
import { clip } from '../../../system/text.js';
import { print } from '../../languages/code/code.js';
import type { Span } from '../../languages/parser.js';
import type { Source } from '../../languages/source.js';
import type { GuardContext, Rule, Sighting } from '../../rule.js';
import type { Loss } from '../../tracking/compare.js';
import { type TestHistory, testHistories } from '../../tracking/history.js';
import { oncePerRun } from '../../tracking/once.js';
import { productChange } from '../../tracking/product.js';
import { namesOf, type PlacedTest } from '../../tracking/tests.js';

/** A rule that looks at one test at a time. */
export interface TestRule extends Omit<Rule, 'find'> {
  judge(history: TestHistory, context: GuardContext): Sighting | undefined | Promise<Sighting | undefined>;
  /** What it finds outside the tests that were followed. */
  find?: Rule['find'];
}

export const titleOf = ({ title, suites }: PlacedTest): string => `"${clip(title || suites.at(-1) || 'unnamed', 80)}"`;

export function sightingAt(source: Source, at: Span, message: string, level?: Level): Sighting {
  const after = source.excerpt(at);
  return { path: source.path, line: source.lineOf(at), message, level, after, identity: after };
}

export function lossSighting(
  { before, after }: TestHistory,
  { was, now, isDoubtful }: Loss,
  message: string,
  level: Level,
): Sighting | undefined {
  if (!before || !after) return undefined;
  const [old, current] = [before, after].map((test, side) => {
    const assertion = side === 0 ? was : now;
    // When the assertion reads the same on both sides, what changed is the row or the variable behind it.
    const isIndirect = !now || print(was.source) === print(now.source);
    const origin =
      isIndirect && assertion?.at === assertion?.source
        ? (assertion?.row ?? (now && !now.flaw && !now.guard ? assertion?.expected[0] : undefined))
        : undefined;
    return assertion && { at: origin ?? assertion.at, text: test.source.excerpt(origin ?? assertion.at) };
  });
  return {
    path: after.source.path,
    line: after.source.lineOf(current?.at ?? after.at),
    message,
    level: isDoubtful ? 'review' : level,
    before: old?.text,
    after: current?.text,
    identity: [after.title, was.key, now?.key].join('\0'),
  };
}

const STARTS_PROGRAM = [
  'subprocess',
  'spawn',
  'spawnSync',
  'execFile',
  'execFileSync',
  'execSync',
  'execa',
  'cargo_bin',
];

/** Whether the change to the product can account for a change to this test. */
export async function isAffected(test: PlacedTest, context: GuardContext): Promise<boolean> {
  const { affects, changesBehaviour } = await productChange(context);
  const names = namesOf(test);
  // A test that starts the whole program names none of its parts.
  const isEndToEnd = /(^|\/)(integration|e2e)\//.test(test.file.path) || STARTS_PROGRAM.some((name) => names.has(name));
  return affects(names) || (isEndToEnd && changesBehaviour);
}

/** One weakened test is one finding: the first that blocks, in the order of the rules, or else the first. */
export function oneFindingPerTest(rules: readonly TestRule[]): Rule[] {
  const judgeAll = oncePerRun(async (context) => {
    const active = rules.filter(({ id }) => context.policy.guards[id] !== 'off');
    const chosen = new Map<string, { id: string; sighting: Sighting }>();
    for (const history of await testHistories(context)) {
      let best: { id: string; sighting: Sighting } | undefined;
      for (const rule of active) {
        const sighting = await rule.judge(history, context);
        const blocks = sighting && (context.policy.guards[rule.id] ?? sighting.level ?? rule.level) === 'block';
        if (sighting && (blocks || !best)) best = { id: rule.id, sighting };
        if (blocks) break;
      }
      // Tests that one line weakens, such as a skipped suite or a gutted helper, share its finding.
      const key =
        best &&
        `${best.id}\0${best.sighting.path}\0${best.sighting.line}\0${best.sighting.after ?? best.sighting.identity}`;
      if (best && key && (!chosen.has(key) || chosen.get(key)?.sighting.level === 'review')) chosen.set(key, best);
    }
    return [...chosen.values()];
  });
  return rules.map(({ id, level, summary, find }) => ({
    id,
    level,
    summary,
    find: async (context) => [
      ...(await judgeAll(context)).filter((found) => found.id === id).map(({ sighting }) => sighting),
      ...((await find?.(context)) ?? []),
    ],
  }));
}
