import type { GuardContext, Sighting } from '../rule.js';
import { groupBy } from './formats/data.js';
import { locate } from './formats/lines.js';
import { isPlainCode } from './paths.js';
import type { PlacedWeakening, Weakening } from './weakening.js';

/** The formats that tools are configured and scripted in. */
const CANDIDATE =
  /(\.(jsonc?|ya?ml|toml|ini|cfg|xml|dist|neon|\w\wproj|props|targets|runsettings|gradle|kts|opts|config|properties|(ba|z)?sh|[cm]?[jt]s|py|rb)|(^|\/)\.?[^./]+)$/;

const inspections = new WeakMap<GuardContext, Promise<PlacedWeakening[]>>();

async function inspect(context: GuardContext): Promise<PlacedWeakening[]> {
  const files = context.change.files.filter(({ path }) => !isPlainCode(path) && CANDIDATE.test(path));
  return files.length === 0 ? [] : (await import('./inspect.js')).inspectToolchain(context, files);
}

function toSighting(
  { change }: GuardContext,
  { path, owner, level, what, needles }: PlacedWeakening,
  advice: string,
): Sighting {
  const [{ before, after } = {}] = change.texts(change.files.filter((file) => file.path === path));
  const [was, now] = [locate(before, needles, after), locate(after, needles, before)];
  const changed = was?.text !== now?.text;
  const sentence =
    owner && !path.endsWith(owner)
      ? `In "${owner}", ${what}`
      : what.replace(/^(a|the) /, (word) => word.charAt(0).toUpperCase() + word.slice(1));
  return {
    path,
    line: (now ?? was)?.line,
    level,
    before: changed ? was?.text : undefined,
    after: now?.text,
    message: `${sentence}. ${level === 'block' ? advice : 'Check that this is meant.'}`,
    identity: [owner, what, now?.text].join('\n'),
  };
}

/** The change is inspected once, whichever rules ask. */
export async function findWeakenings(
  context: GuardContext,
  wanted: Weakening['concern'],
  advice: string,
): Promise<Sighting[]> {
  const inspection = inspections.get(context) ?? inspect(context);
  inspections.set(context, inspection);
  const sightings = (await inspection)
    .filter(({ concern }) => concern === wanted)
    .map((weakening) => toSighting(context, weakening, advice));
  // One edit, such as a condition on a job, often weakens several checks.
  const sameEdit = groupBy(sightings, ({ path, line, level }) => [path, line, level].join('\0'));
  return [...sameEdit.values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({ ...first, identity: same.map(({ identity }) => identity).join('\n') })),
  );
}
