import type { Change, ChangedFile } from '../../repo/change.js';
import { clip } from '../../system/text.js';
import { parse, type Span, type Syntax } from '../languages/parser.js';
import type { Sighting } from '../rule.js';
import { lineAt } from './formats/lines.js';
import { nameOf, RUNNER_CONFIG } from './paths.js';
import { type RunnerHooks, runnerHooksOf, type Trick } from './runner-hooks.js';

const PRELOAD = /\b(setupFiles\w*|global(Setup|Teardown))\W*?(\[[^\]]*|:.*)|--(require|import)[ =]\S+|\brequire"?:.*/g;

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

/** The hits that are code, not a comment or a string that speaks of it, and that the code around does not excuse. */
async function liveHits(hooks: RunnerHooks, text: string): Promise<Hit[]> {
  if (hitsIn(hooks, text).length === 0) return [];
  const parsed = await parse(hooks.grammar, text);
  const code = (parsed?.comments ?? []).reduce(
    (rest, { start, end }) => rest.slice(0, start) + rest.slice(start, end).replace(/[^\n]/g, ' ') + rest.slice(end),
    text,
  );
  const strings = parsed ? stringsIn(parsed.root) : [];
  return hitsIn(hooks, code)
    .filter((hit) => !strings.some(({ start, end }) => start <= hit.start && hit.start < end))
    .filter((hit) => !hit.trick.unless?.test(surroundings(hooks, text, hit)));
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
    const { what, doubtful } = hit.trick;
    const around = surroundings(hooks, after, hit);
    if (known.has(hit.key)) return [];
    const review = doubtful === true || doubtful?.test(around);
    const line = lineAt(after, hit.end - 1);
    return [
      {
        path,
        line,
        after: clip(after.split('\n')[line - 1]?.trim() ?? '', 200),
        level: review ? 'review' : 'block',
        message: `The test runner loads this code, which ${what}. ${review ? 'Check that this is meant.' : 'Remove it and fix the code that fails.'}`,
        identity: around.replace(/\s+/g, ' ').trim(),
      },
    ];
  });
}

/** What changed hook files newly do to the tests' results. */
export async function findTricks(change: Change, candidates: readonly ChangedFile[]): Promise<Sighting[]> {
  const configs = change.texts(candidates.filter(({ path }) => RUNNER_CONFIG.test(path)));
  const preloads = configs.flatMap(({ after = '' }) => after.match(PRELOAD) ?? []).join('\n');
  const owners = candidates.map(({ path }) =>
    runnerHooksOf(path, /\.[cm]?[jt]s$/.test(path) && preloads.includes(nameOf(path))),
  );
  const sightings: Sighting[] = [];
  for (const hooks of new Set(owners)) {
    if (!hooks) continue;
    const files = candidates.filter((_, index) => owners[index] === hooks);
    const texts = change.texts(files);
    if (texts.every(({ after = '' }) => hitsIn(hooks, after).length === 0)) continue;
    // Code that moved from one hook file to another is not new.
    const earlier = await Promise.all(texts.map(({ before = '' }) => liveHits(hooks, before)));
    const known = new Set(earlier.flat().map(({ key }) => key));
    for (const [index, { path }] of files.entries()) {
      sightings.push(...(await tricksAdded(path, hooks, texts[index]?.after ?? '', known)));
    }
  }
  return sightings;
}
