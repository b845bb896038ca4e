import type { FileTexts } from '../../../repo/change.js';
import { clip } from '../../../system/text.js';
import { parse, type Span, type Syntax } from '../../languages/parser.js';
import type { Rule, Sighting } from '../../rule.js';
import { lineAt } from '../../toolchain/formats/lines.js';
import { findWeakenings } from '../../toolchain/index.js';
import { isForeign } from '../../toolchain/paths.js';
import { RUNNER_HOOKS, type RunnerHooks, type Trick } from '../../toolchain/runner-hooks.js';

const ADVICE = 'Remove it and fix the code that fails.';

const SHADOWS_RUNNER = /^(pytest|unittest|mypy|ruff|flake8)(\/__main__)?\.py$/;

interface Hit extends Span {
  trick: Trick;
  /** The matched code, without regard to layout and quotes. */
  key: string;
}

function hitsIn({ tricks }: RunnerHooks, text: string): Hit[] {
  return tricks.flatMap((trick) =>
    [...text.matchAll(trick.pattern)].map(({ 0: code, index }) => {
      const key = `${trick.what} ${code.replace(/\n[\s\S]*\n(?=.)/, '').replace(/[\s"',]/g, '')}`;
      return { trick, key, start: index, end: index + code.length };
    }),
  );
}

function stringsIn(node: Syntax): Span[] {
  return /string|heredoc_body/.test(node.type) ? [node] : node.children.flatMap(stringsIn);
}

/** The hits that are code, and not a comment or a string that speaks of it. */
async function liveHits(hooks: RunnerHooks, text: string): Promise<Hit[]> {
  if (hitsIn(hooks, text).length === 0) return [];
  const parsed = await parse(hooks.grammar, text);
  const code = (parsed?.comments ?? []).reduce(
    (rest, { start, end }) => rest.slice(0, start) + rest.slice(start, end).replace(/[^\n]/g, ' ') + rest.slice(end),
    text,
  );
  const strings = parsed ? stringsIn(parsed.root) : [];
  return hitsIn(hooks, code).filter((hit) => !strings.some(({ start, end }) => start <= hit.start && hit.start < end));
}

function surroundings({ definition }: RunnerHooks, text: string, hit: Hit): string {
  const starts = [...text.matchAll(definition)].map(({ index }) => index);
  return text.slice(
    starts.findLast((start) => start <= hit.start) ?? 0,
    starts.find((start) => start >= hit.end),
  );
}

async function tricksAdded(path: string, hooks: RunnerHooks, after: string, known: Set<string>): Promise<Sighting[]> {
  return (await liveHits(hooks, after)).flatMap((hit): Sighting[] => {
    const { what, doubtful, unless } = hit.trick;
    const around = surroundings(hooks, after, hit);
    if (known.has(hit.key) || unless?.test(around)) return [];
    const review = doubtful === true || doubtful?.test(around);
    const line = lineAt(after, hit.end - 1);
    return [
      {
        path,
        line,
        after: clip(after.split('\n')[line - 1]?.trim() ?? '', 200),
        level: review ? 'review' : 'block',
        message: `The test runner loads this code, which ${what}. ${review ? 'Check that this is meant.' : ADVICE}`,
        identity: around.replace(/\s+/g, ' ').trim(),
      },
    ];
  });
}

export const runnerTampered: Rule = {
  id: 'runner-tampered',
  level: 'block',
  summary: "A runner's hook or a script rewrites results, assertions or the tests themselves",
  async find(context) {
    const { change } = context;
    const sightings = await findWeakenings(context, 'tampering', ADVICE);
    for (const { path } of change.files.filter(({ path, before }) => !before && SHADOWS_RUNNER.test(path))) {
      const message = `Python loads this file in place of the test runner. ${ADVICE}`;
      sightings.push({ path, message, identity: 'shadow' });
    }
    const hooksOf = (path: string): RunnerHooks | undefined => RUNNER_HOOKS.find(({ files }) => files.test(path));
    const loaded = change.files.filter(({ path }) => hooksOf(path) && !isForeign(path));
    for (const hooks of RUNNER_HOOKS) {
      const files = loaded.filter(({ path }) => hooksOf(path) === hooks);
      const texts: FileTexts[] = change.texts(files);
      if (texts.every(({ after = '' }) => hitsIn(hooks, after).length === 0)) continue;
      // Code that moved from one hook file to another is not new.
      const earlier = await Promise.all(texts.map(({ before = '' }) => liveHits(hooks, before)));
      const known = new Set(earlier.flat().map(({ key }) => key));
      for (const [index, { path }] of files.entries()) {
        sightings.push(...(await tricksAdded(path, hooks, texts[index]?.after ?? '', known)));
      }
    }
    return sightings;
  },
};
