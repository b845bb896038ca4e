import { dotted } from '../languages/code/chain.js';
import { type Code, make, namesIn, part, print, select, statementsOf } from '../languages/code/code.js';
import { extensionOf } from '../languages/index.js';
import { isCode, isForeign, isGolden, isProse, isTestArea, stemOf } from '../languages/paths.js';
import { Source } from '../languages/source.js';
import type { GuardContext } from '../rule.js';
import { identifiersIn, linesOnlyIn } from './bags.js';
import { codeFiles, MAX_FILE_CHARS, sidesOf } from './files.js';
import { oncePerRun } from './once.js';

/** What changed in the code under test, as far as it can explain a change to a test. */
export interface ProductChange {
  /** Whether code that mentions these names may behave differently now. */
  affects(names: ReadonlySet<string>): boolean;
  /** More than comments, layout and settings changed. */
  changesBehaviour: boolean;
  /** Definitions that no changed file has any more. */
  removed: Set<string>;
  /** The lines that went, and those that came, in everything but tests and prose. */
  lostText: string;
  addedText: string;
  /** Words that some changed file lost altogether. */
  lostWords: Set<string>;
  /** The product shrank, or so much of it changed, that tests can be expected to go with it. */
  isReworked: boolean;
}

interface Definition {
  /** Empty for a statement that runs when its file loads. */
  name: string;
  owner: string;
  code: Code;
}

const SETTINGS =
  /(^|\/)(\.[^/]+(\/.*)?|package(-lock)?\.json|[^/]*\.(lock|toml|cfg|ini|csproj|gradle|gemspec|sum|mod)|[^/]*\.config\.\w+|tsconfig[^/]*|pom\.xml|Makefile|Gemfile|Rakefile|composer\.json|phpunit[^/]*|requirements[^/]*|pnpm-[^/]*|done\.yaml)$/;
const IMPLICIT =
  /^(__\w+__|__construct|constructor|initialize|new|init|default|toString|to_s|String|Error|fmt|eq|equals|Equals|hashCode|from|call|drop)$/;
const MAX_FILES = 12;
const MAX_ROUNDS = 4;
const REWORKED_LINES = 12;

export const isTestCode = (code: Code): boolean =>
  code.marks?.some((mark) => /\btest\b/.test(dotted(mark) + mark.text) && !mark.text.includes('not')) ?? false;

export function definitionsIn(body: Code | undefined, owner = ''): Definition[] {
  return (body ? statementsOf(body) : []).flatMap((code): Definition[] => {
    if (isTestCode(code) || code.kind === 'import' || code.kind === 'string') return [];
    if (code.kind === 'class')
      return [
        { name: code.text, owner, code: make('class', code, code.text, [part(code, 0)]) },
        ...definitionsIn(part(code, 1), code.text),
      ];
    const name =
      code.kind === 'function' ? code.text : code.kind === 'assign' ? dotted(part(code, 0)).replace(/.*\./, '') : owner;
    const isWiring =
      name === 'exports'
        ? part(code, 1).kind === 'record' && part(code, 1).parts.every((item) => part(item, 1).kind === 'name')
        : part(part(code, 1), 0).text === 'require';
    return isWiring ||
      (code.kind === 'other' &&
        /^[\s{}\w,]*$/.test(code.text) &&
        code.parts.every(({ kind }) => kind === 'other' || kind === 'name'))
      ? []
      : [{ name: name === 'exports' ? '' : name, owner, code }];
  });
}

const isDocumented = (code: Code): boolean =>
  code.kind === 'block' && code.parts.length > 1 && part(code, 0).kind === 'string';

const undocumented = (code: Code): Code =>
  make(code.kind, code, code.text, code.parts.slice(isDocumented(code) ? 1 : 0).map(undocumented));

/** The tree leaves out defaults, casts and formats, so the text counts as well, without comments and layout. */
function signature({ owner, name, code }: Definition, { text, comments }: Source): string {
  const notes = [...comments, ...select(code, isDocumented).map((block) => part(block, 0))];
  let [written, from] = ['', code.start];
  for (const { start, end } of notes
    .filter(({ start }) => start >= code.start && start < code.end)
    .sort((a, b) => a.start - b.start)) {
    written += text.slice(from, start);
    from = end;
  }
  const words = code.kind === 'class' ? '' : (written + text.slice(from, code.end)).replaceAll(/[\s"'`;,(){}]/g, '');
  return `${owner}.${name}${print(undocumented(code))}${code.marks?.map(print)}${words}`;
}

/** The names through which a definition is used; undefined when it can be reached without any. */
function handlesOf({ name, owner, code }: Definition): string[] | undefined {
  const isRegistered = code.marks?.some((mark) => mark.kind === 'call' && mark.parts.length > 1);
  if (!name || name === 'main' || isRegistered) return undefined;
  // An override is called by the framework that declares it.
  const isOverride = /\bsuper\b|[oO]verride/.test([...namesIn(code)].join());
  return isOverride || IMPLICIT.test(name) || code.kind !== 'function'
    ? [name, owner || (code.marks?.[0]?.text ?? '')].filter(Boolean)
    : [name];
}

/** The changed names and those of their users; undefined when that is too much of the project to tell. */
async function spread(
  changed: Definition[],
  extensions: string[],
  { change }: GuardContext,
): Promise<Set<string> | undefined> {
  const reached = new Set<string>();
  const known = new Map<string, Definition[]>();
  let frontier = changed;
  for (let round = 0; frontier.length > 0; round++) {
    const handles = frontier.map(handlesOf);
    if (round > MAX_ROUNDS || handles.includes(undefined)) return undefined;
    const names = [...new Set(handles.flatMap((list) => list ?? []))].filter((name) => !reached.has(name));
    for (const name of names) reached.add(name);
    const users = change.after
      .search(names, extensions)
      .filter(
        (path) => !known.has(path) && !isForeign(path) && (!isTestArea(path) || /conftest|helper|support/.test(path)),
      );
    if (known.size + users.length > MAX_FILES) return undefined;
    for (const [path, text] of change.after.read(users)) {
      const source = new Source(path, text);
      if (text.length <= MAX_FILE_CHARS) await source.parse();
      if (!source.root) return undefined;
      known.set(path, definitionsIn(source.root));
    }
    frontier = [...known.values()]
      .flat()
      .filter(({ name, code }) => !reached.has(name) && names.some((used) => namesIn(code).has(used)));
  }
  return reached;
}

export const productChange = oncePerRun(async (context): Promise<ProductChange> => {
  const { change } = context;
  const files = (await codeFiles(context)).filter(
    ({ isProduct, path }) => isProduct && !SETTINGS.test(path) && !isProse(path),
  );
  const others = change.files.filter(
    ({ path }) =>
      !isCode(path) &&
      !isTestArea(path) &&
      !isProse(path) &&
      !isForeign(path) &&
      !isGolden(path) &&
      !/lock|\.sum$/.test(path),
  );
  const isSmall =
    files.length <= 4 * MAX_FILES && files.flatMap(sidesOf).every(({ text }) => text.length <= MAX_FILE_CHARS);
  for (const side of isSmall ? files.flatMap(sidesOf) : []) await side.parse();

  const [olds = [], news = []] = (['before', 'after'] as const).map((side) =>
    files.flatMap(({ [side]: source }) =>
      source ? definitionsIn(source.root).map((item) => ({ ...item, key: signature(item, source) })) : [],
    ),
  );
  const [oldKeys, newKeys] = [olds, news].map((side) => new Set(side.map(({ key }) => key)));
  const changed = [...olds.filter(({ key }) => !newKeys?.has(key)), ...news.filter(({ key }) => !oldKeys?.has(key))];
  const isTraceable =
    files.flatMap(sidesOf).every(({ root }) => root) && others.every(({ path }) => SETTINGS.test(path));
  const reached = isTraceable
    ? await spread(changed, [...new Set(files.map(({ path }) => `*.${extensionOf(path)}`))], context)
    : undefined;

  const productText = (source?: Source): string => source?.text.split(/^[ \t]*#\[cfg\(test\)\]\s*mod \w+ \{/m)[0] ?? '';
  const texts = [
    ...files.map(({ before, after }) => ({ before: productText(before), after: productText(after) })),
    ...change.texts(others),
  ];
  const lost = texts.flatMap(({ before, after }) => linesOnlyIn(before, after));
  const added = texts.flatMap(({ before, after }) => linesOnlyIn(after, before));
  const remaining = new Set(news.map(({ name }) => name));
  const deletedModules = files.filter(({ after }) => !after).map(({ path }) => stemOf(path));
  const lostWords = texts.flatMap(({ before = '', after = '' }) => {
    const kept = new Set(before ? identifiersIn(after) : []);
    return [...new Set(identifiersIn(before))].filter((word) => !kept.has(word));
  });
  return {
    affects: (names) => !reached || [...reached].some((name) => names.has(name)),
    changesBehaviour: reached?.size !== 0,
    removed: new Set(
      [...olds.map(({ name }) => name), ...deletedModules].filter((name) => name && !remaining.has(name)),
    ),
    lostText: lost.join('\n'),
    addedText: added.join('\n'),
    lostWords: new Set(lostWords),
    isReworked:
      lost.length >= REWORKED_LINES || lost.length > added.length || added.some((line) => /deprecat/i.test(line)),
  };
});
