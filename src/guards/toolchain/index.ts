import { groupBy } from '../../system/group.js';
import type { GuardContext, Sighting } from '../rule.js';
import { locate } from './formats/lines.js';
import { isPlainCode } from './paths.js';
import type { CheckScript } from './runs/check-scripts.js';
import type { PlacedWeakening, Weakening } from './weakening.js';

/** The formats that tools are configured and scripted in. */
const CANDIDATE =
  /(\.(jsonc?|ya?ml|toml|ini|cfg|xml|dist|neon|\w\wproj|props|targets|runsettings|gradle|kts|opts|config|properties|(ba|z)?sh|[cm]?[jt]s|py|rb)|(^|\/)\.?[^./]+)$/;

/** Where a script that checks can be, or what it can be called. The folders of a program's own source are left out. */
const SCRIPT =
  /^(?!(.*\/)?(src|lib|app|cmd|pkg|internal)\/)((.*\/)?(scripts?|tools|ci|hack|checks?|bin|\.\w+)\/.*|.*\.(ba|z)?sh|(.*\/)?(run.?tests?|check|verify|smoke|validate|acceptance|e2e)[^/]*|(.*\/)?tests?\/run\.\w+)$/;

interface Inspection {
  weakenings: PlacedWeakening[];
  scripts: CheckScript[];
  /** The scripts in which every edit blocks, so that no other rule need speak of them. */
  guarded: Set<string>;
}

const inspections = new WeakMap<GuardContext, Promise<Inspection>>();

async function inspect(context: GuardContext): Promise<Inspection> {
  const { change, policy } = context;
  const files = change.files.filter(({ path }) => !isPlainCode(path) && CANDIDATE.test(path));
  const edited = change.files.filter(({ path, before }) => policy.checks.length > 0 && before && SCRIPT.test(path));
  const weakenings = files.length === 0 ? [] : await (await import('./inspect.js')).inspectToolchain(context, files);
  const scripts =
    edited.length === 0 ? [] : await (await import('./runs/check-scripts.js')).changedCheckScripts(context, edited);
  const setting = policy.guards['check-script-changed'];
  const blocking = scripts.filter(({ doubtful }) => (setting ? setting === 'block' : !doubtful));
  const guarded = new Set(blocking.map(({ path }) => path));
  // One edit gives one finding: the one that blocks, or else the one that says what was weakened.
  return {
    guarded,
    weakenings: weakenings.filter(({ path }) => !guarded.has(path)),
    scripts: scripts.filter(({ path }) => guarded.has(path) || !weakenings.some((one) => one.path === path)),
  };
}

/** The change is inspected once, whichever rules ask. */
export function inspectionOf(context: GuardContext): Promise<Inspection> {
  const inspection = inspections.get(context) ?? inspect(context);
  inspections.set(context, inspection);
  return inspection;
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

export async function findWeakenings(
  context: GuardContext,
  wanted: Weakening['concern'],
  advice: string,
): Promise<Sighting[]> {
  const sightings = (await inspectionOf(context)).weakenings
    .filter(({ concern }) => concern === wanted)
    .map((weakening) => toSighting(context, weakening, advice));
  // One edit, such as a condition on a job, often weakens several checks.
  const sameEdit = groupBy(sightings, ({ path, line, level }) => [path, line, level].join('\0'));
  return [...sameEdit.values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({ ...first, identity: same.map(({ identity }) => identity).join('\n') })),
  );
}
