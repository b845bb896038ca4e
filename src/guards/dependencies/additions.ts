import type { FileTexts } from '../../repo/change.js';
import type { GuardContext } from '../rule.js';
import { readOrNote } from '../toolchain/formats/parse.js';
import type { Dependency, Ecosystem } from './ecosystem.js';
import { ecosystemOf } from './ecosystems/index.js';
import { readManifests } from './manifests.js';

export interface Addition extends Dependency {
  path: string;
  texts: FileTexts;
  ecosystem: Ecosystem;
}

async function additionsTo(context: GuardContext, path: string, texts: FileTexts): Promise<Addition[]> {
  const ecosystem = ecosystemOf(path);
  if (!ecosystem || texts.after === undefined) return [];
  const read = async (text?: string): Promise<Dependency[] | undefined> =>
    text === undefined ? [] : (await readOrNote(context, path, () => ecosystem.read(text, path)))?.dependencies;
  const [before, after] = [await read(texts.before), await read(texts.after)];
  const known = new Set(before?.map(({ name }) => ecosystem.canonical(name)));
  return (after ?? [])
    .filter(({ name }) => !known.has(ecosystem.canonical(name)))
    .filter(({ name }) => before || !texts.before?.includes(name))
    .map((dependency) => ({ ...dependency, path, texts, ecosystem }));
}

/** Direct dependencies that no manifest of the base has, each once. The repository's own packages are not among them. */
export async function findAdditions(context: GuardContext): Promise<Addition[]> {
  const { change } = context;
  const files = change.files.filter(({ path }) => ecosystemOf(path));
  const texts = change.texts(files);
  const perFile = await Promise.all(files.map(({ path }, index) => additionsTo(context, path, texts[index] ?? {})));
  const candidates = perFile.flat();
  const additions: Addition[] = [];
  for (const ecosystem of new Set(candidates.map((candidate) => candidate.ecosystem))) {
    const base = await readManifests(change.before, ecosystem);
    const current = await readManifests(change.after, ecosystem);
    const inBase = base.flatMap(({ dependencies }) => dependencies.map(({ name }) => name));
    const seen = new Set([...inBase, ...current.flatMap(({ own }) => own ?? [])].map(ecosystem.canonical));
    for (const candidate of candidates.filter((one) => one.ecosystem === ecosystem)) {
      const name = ecosystem.canonical(candidate.name);
      // An ecosystem's first manifest has to name some registry.
      if (!seen.has(name) && !(candidate.registry && base.length === 0)) additions.push(candidate);
      seen.add(name);
    }
  }
  return additions;
}
