import type { HeardTest } from '../protocol.js';
import { newRun, type Run } from '../run.js';

const POINT = /^( *)(not )?ok\b(?: +(\d+))?(?: +-)? *(.*)$/;
const DIRECTIVE = /(?:^|\s)# *(?:(skip|todo)|time=).*$/i;
const PLAN = /^1\.\.(\d+) *(?:#.*)?$/gm;

/** The YAML block or the comments that follow a test point. */
function remarksAfter(lines: readonly string[], at: number): string[] {
  const isYaml = lines[at + 1]?.trim() === '---';
  const ends = (line: string): boolean => (isYaml ? line.trim() === '...' : !/^\s*#(?! Subtest)/.test(line));
  let end = at + 1;
  while (end < lines.length && !ends(lines[end] ?? '')) end++;
  return end === lines.length && isYaml ? [] : lines.slice(at + 1, end);
}

/** Undefined if the text has neither a plan nor a version line. */
export function readTap(text: string): Run | undefined {
  const plans = [...text.matchAll(PLAN)].map(([, count]) => Number(count));
  if (plans.length === 0 && !/^TAP version \d+$/m.test(text)) return undefined;
  const isNode = /^# duration_ms /m.test(text);
  // tape gives a test's name as a comment, and a point for each assertion.
  const isTape = /^# tests +\d+$/m.test(text) && !text.includes('# Subtest');
  const run = newRun('tap');
  const lines = text.split('\n');
  /** Subtests come before the point that sums them up. */
  const waiting: { depth: number; test: HeardTest }[] = [];
  let heading: string[] = [];
  let points = 0;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (isTape && line.startsWith('# ')) heading = [line.slice(2)];
    const [, indent, not, number, rest = ''] = POINT.exec(line) ?? [];
    if (indent === undefined) continue;
    const remarks = remarksAfter(lines, at);
    if (remarks[0]?.trim() === '---') at += remarks.length;
    const depth = indent.length;
    if (depth === 0) points++;
    const title =
      rest
        .replace(DIRECTIVE, '')
        .replaceAll(/\\([#\\])/g, '$1')
        .trim() || `#${number ?? points}`;
    const children = waiting.slice(waiting.findLastIndex((each) => each.depth <= depth) + 1);
    for (const child of children) Object.assign(child, { depth }).test.name.unshift(title);
    const status = DIRECTIVE.exec(rest)?.[1] ? 'skipped' : not ? 'failed' : 'passed';
    const message = remarks.filter((each) => !/^\s*(?:---$|duration_ms:)/.test(each)).join('\n');
    if (isNode && depth === 0 && children.length === 0 && /^\S+\.[cm]?[jt]s$/.test(title)) {
      // node:test stands a file in for the tests that it never reported.
      if (not) run.broken.push({ message: `${title}\n${message}` });
      else run.padding = (run.padding ?? 0) + 1;
    } else if (isNode ? !/^ *type: 'suite'$/m.test(message) : children.length === 0) {
      waiting.push({ depth, test: { name: [...heading, title], status, message } });
    }
  }
  if (points === 0 && plans[0] !== 0 && !/^(?:TAP version|Bail out!)/m.test(text)) return undefined;
  const planned = plans.length > 0 && plans.reduce((sum, count) => sum + count, 0) <= points;
  const ending = /^ *Bail out!/m.test(text) ? 'gave-up' : planned ? 'complete' : 'cut';
  return { ...run, tests: waiting.map(({ test }) => test), ending };
}
