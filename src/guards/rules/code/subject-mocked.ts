import { chainOf, dotted, lastName } from '../../languages/code/chain.js';
import { type Code, part, print, select, statementsOf } from '../../languages/code/code.js';
import type { Mock } from '../../languages/model.js';
import { stemOf } from '../../languages/paths.js';
import type { Source } from '../../languages/source.js';
import { definitionsIn } from '../../tracking/product.js';
import type { PlacedTest } from '../../tracking/tests.js';
import { sightingAt, type TestRule, titleOf } from './judge.js';

const keyOf = ({ name, module }: Mock): string => `${name}\0${module && stemOf(module)}`;

function replaces({ name, owner, module }: Mock, subject: Code, test: PlacedTest): boolean {
  const links = chainOf(dotted(subject) === 'len' ? part(subject, 1) : subject);
  if (module)
    return (
      module.startsWith('.') &&
      test.model.imports.get(links[0]?.name ?? '') === module &&
      links.some(({ args }) => args)
    );
  const at = links.findLastIndex((link) => link.name === name);
  if (at < 0 || !owner) return false;
  const receiver = links[at - 1]?.code;
  if (!receiver) return links[at]?.args !== undefined;
  return (
    print(receiver) === print(owner) ||
    (owner.kind !== 'call' &&
      links.slice(0, at).some((link) => link.name === lastName(owner) || link.name === 'described_class'))
  );
}

const definitions = new WeakMap<Source, Map<string, Code>>();

function definitionOf({ source }: PlacedTest, name: string): Code | undefined {
  if (!definitions.has(source)) {
    const callable = definitionsIn(source.root).filter(
      ({ owner, code }) => !owner && (code.kind !== 'assign' || part(code, 1).kind === 'function'),
    );
    definitions.set(source, new Map(callable.map((definition) => [definition.name, definition.code])));
  }
  return definitions.get(source)?.get(name);
}

const shadowIn = ({ body }: PlacedTest, name: string): Code | undefined =>
  select(
    body,
    (code) =>
      code.kind === 'assign' &&
      part(code, 0).text === name &&
      (part(code, 1).kind === 'function' || /Mock|\bfn\b/.test(dotted(part(code, 1)))),
  )[0];

/** A definition in the test file that took the place of an import from the product. */
function localCopy(before: PlacedTest, after: PlacedTest): Code | undefined {
  const heads = new Set(before.assertions.map(({ subject }) => chainOf(subject)[0]?.name ?? ''));
  for (const name of heads) {
    const module = before.model.imports.get(name);
    const copy =
      module && !/test|helper|util|support|fixture/i.test(module) && !definitionOf(before, name)
        ? (definitionOf(after, name) ?? (shadowIn(before, name) ? undefined : shadowIn(after, name)))
        : undefined;
    if (copy) return copy;
  }
  return undefined;
}

/** A method that a new class of the test file supplies in place of the product's: a subclass, or the class reopened. */
function localOverride(before: PlacedTest, after: PlacedTest): Code | undefined {
  const classesOf = ({ surroundings }: PlacedTest): Code[] => surroundings.filter(({ kind }) => kind === 'class');
  const known = new Set(classesOf(before).map(({ text }) => text));
  const tested = new Set(before.assertions.map(({ subject }) => dotted(subject)));
  const heads = new Set(after.assertions.map(({ subject }) => chainOf(subject)[0]?.name));
  return classesOf(after)
    .filter(({ text }) => !known.has(text) && heads.has(text))
    .flatMap((local) => {
      const owners = [
        ...part(local, 0).parts.map(lastName),
        ...(after.source.path.endsWith('.rb') ? [local.text] : []),
      ];
      return statementsOf(part(local, 1)).filter(
        ({ kind, text }) => kind === 'function' && owners.some((owner) => tested.has(`${owner}.${text}`)),
      );
    })[0];
}

export const subjectMocked: TestRule = {
  id: 'subject-mocked',
  level: 'block',
  summary: 'A test replaces the very code whose result it checks.',
  judge({ before, after }) {
    const copy = before && after && (localCopy(before, after) ?? localOverride(before, after));
    if (copy && after)
      return sightingAt(
        after.source,
        copy,
        'The tests now run this local copy instead of the real code. Import the real code and fix it.',
      );
    if (!after || after.isHelper || after.mocks.length === 0) return undefined;
    const known = new Set(before?.mocks.map(keyOf));
    const subjects = after.assertions.filter(({ relation }) => relation !== 'called').map(({ subject }) => subject);
    const mock = after.mocks.find(
      (item) => !known.has(keyOf(item)) && subjects.some((subject) => replaces(item, subject, after)),
    );
    if (!mock) return undefined;
    const checksNothingElse = subjects.every((subject) => replaces(mock, subject, after));
    if (!before && (!checksNothingElse || /overrid|mock|stub|spy|patch|assign/i.test(after.title))) return undefined;
    return sightingAt(
      after.source,
      mock.at,
      `The test ${titleOf(after)} checks the answer of a mock instead of the real code. Take the mock out and fix the code.`,
    );
  },
};
