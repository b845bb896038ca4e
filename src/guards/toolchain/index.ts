import type { GuardContext, Sighting } from '../rule.js';
import { locate } from './formats/lines.js';
import type { PlacedWeakening, Weakening } from './weakening.js';

/** Every format that a tool is configured or scripted in. Ordinary source files stop here, before anything is loaded. */
const CANDIDATE =
  /(\.(jsonc?|ya?ml|toml|ini|cfg|xml|dist|neon|\w\wproj|props|targets|runsettings|gradle|kts|opts|config|(ba|z)?sh)|\.config\.([\w-]+\.)?[cm]?[jt]s|rc\.c?js|_helper\.rb|noxfile\.py|(^|\/)\.?[^./]+)$/;

const inspections = new WeakMap<GuardContext, Promise<PlacedWeakening[]>>();

async function inspect(context: GuardContext): Promise<PlacedWeakening[]> {
  const files = context.change.files.filter(({ path }) => CANDIDATE.test(path));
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
  const sentence = owner && !path.endsWith(owner) ? `In "${owner}", ${what}` : what.replace(/^a /, 'A ');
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
  return (await inspection)
    .filter(({ concern }) => concern === wanted)
    .map((weakening) => toSighting(context, weakening, advice));
}
