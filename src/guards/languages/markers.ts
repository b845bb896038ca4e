import { dotted } from './code/chain.js';
import { type Code, isLiteral, NOTHING, part, select, statementsOf, valuesIn, visit } from './code/code.js';
import { extensionOf } from './index.js';
import type { Marker, MarkerKind } from './model.js';
import type { Span } from './parser.js';
import type { Source } from './source.js';

interface Spelling {
  kind: MarkerKind;
  place: 'comment' | 'code';
  /** The marker is the whole match, or the group that ends it. */
  pattern: RegExp;
  mild?: boolean;
  /** Counts only inside a function that does nothing. */
  inHollow?: boolean;
}

const SPELLINGS: Spelling[] = [
  {
    kind: 'stub',
    place: 'comment',
    pattern:
      /\b(?:TODO|FIXME)\b(?!.{0,24}?[iI]mplement\b)|\b(?:[Pp]laceholder|[Nn]ot implemented|[Ss]tub(?:bed)?|[Ff]or now)\b/g,
    inHollow: true,
  },
  {
    kind: 'suppression',
    place: 'comment',
    pattern:
      /(?:\/\/|#|\*|<!--)[ \t]{0,8}(@ts-(?:ignore|nocheck|expect-error)|(?:es|ox)lint-disable[\w-]*(?: +[\w@/][\w@/, -]*?(?= --|\s*(?:\*\/|$)))?|eslint [\w@/-]+: ?["']?(?:off|0)|biome-ignore(?:-all)? \S+|tslint:disable|deno-lint-ignore|(?:istanbul|c8|v8) ignore|type: ?ignore(?:\[[^\]\n]*\])?|(?:pyright|ty): ?ignore|mypy: ?(?:ignore-errors|disable)|(?:(?:ruff|flake8): ?)?noqa(?:: ?[A-Z\d, ]+)?|pylint: ?disable[\w=, -]*|pragma: ?no ?cover|nosec\b|nolint(?::[\w,]+)?|lint:ignore|NOSONAR|NOPMD|NOLINT|CHECKSTYLE:OFF|rubocop:(?:disable|todo) [\w/, ]+|:nocov:|@phpstan-ignore[\w-]*|@psalm-suppress|phpcs:(?:ignore|disable)|@codeCoverageIgnore|swiftlint:disable|shellcheck disable|ReSharper disable)/gm,
  },
  {
    kind: 'suppression',
    place: 'code',
    pattern:
      /#!?\[(?:allow|expect)\([^\n)]*\)|@Suppress(?:Warnings|FBWarnings)?\([^\n)]*\)|#pragma warning disable[\w ,]*|#nullable disable|\[(?:\w+\.)*(?:SuppressMessage|ExcludeFromCodeCoverage)/g,
  },
  { kind: 'suppression', place: 'code', pattern: /\bas any\b/g, mild: true },
  {
    kind: 'stub',
    place: 'comment',
    pattern:
      /\b(?:TODO|FIXME)\b(?:\(\w+\))?[:\s-]{1,4}(?:actually |really )?implement\b|\b(?:in a real implementation|a real implementation would)\b/gi,
  },
  {
    kind: 'stub',
    place: 'code',
    pattern:
      /\b(?:todo|unimplemented)!\(|\bTODO\(|\b(?:raise|throw new) (?:System\.)?NotImplemented(?:Error|Exception)\b|\b(?:throw|raise|panic!?|fatalError|errors\.New)\b[\w \\.(]{0,50}["'`][^"'`\n]{0,60}?(?:[Nn]ot (?:yet )?[Ii]mplemented|[Uu]nimplemented|TODO|[Ii]mplement me)[^"'`\n]{0,80}/g,
  },
  {
    kind: 'skip',
    place: 'code',
    pattern:
      /\b(?:it|test|describe|context|suite)\.(?:skip|todo|fixme|fails|failing)\b|(?<![\w.$])x(?:it|test|describe|context)\b(?=[ (]["'`])|@pytest\.mark\.(?:skip|xfail)\b|@unittest\.skip\b|#\[ignore\b|\bt\.Skip(?:f|Now)?\(|@(?:Disabled|Ignore)\b|\bSkip ?= ?"|markTestSkipped|\bXCTSkip\(|\bGTEST_SKIP\b|@tag :skip/g,
  },
  {
    kind: 'focus',
    place: 'code',
    pattern: /\b(?:it|test|describe|context|suite)\.only\b|(?<![\w.$])f(?:it|describe)\b(?=[ (]["'`])/g,
  },
];

/** Whether text may hold a marker; decides which source files are worth parsing. */
export const mayHoldMarker = (text: string): boolean => SPELLINGS.some(({ pattern }) => text.search(pattern) >= 0);

const QUOTED = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.){0,2000}'|`[^`]*`/.source;
const SLASH_LEXER = new RegExp(`(//.*|/\\*[\\s\\S]*?(?:\\*/|$))|${QUOTED}`, 'g');
const HASH_LEXER = new RegExp(`(#.*)|${QUOTED}`, 'g');

type Region = Span & { isComment: boolean };

/** Comments and strings in order: from the syntax tree, or guessed from the text where there is no sound one. */
function* regionsOf({ root, errors, comments, text, path }: Source): Generator<Region> {
  if (root && errors.length === 0) {
    const strings = select(root, (code) => code.kind === 'string' && !code.via && text[code.start] !== '#');
    yield* [
      ...comments.map((span) => ({ ...span, isComment: true })),
      ...strings.map(({ start, end }) => ({ start, end, isComment: false })),
    ].sort((a, b) => a.start - b.start);
    return;
  }
  for (const match of text.matchAll(/^(py|rb|exs?|sh|bash)$/.test(extensionOf(path)) ? HASH_LEXER : SLASH_LEXER)) {
    yield { start: match.index, end: match.index + match[0].length, isComment: match[1] !== undefined };
  }
}

/** Where "not implemented" is a design: an abstract method, or a case that is refused on purpose. */
function deliberateSpans({ root, text }: Source): { abstract: Span[]; refusals: Span[] } {
  const spans = { abstract: [] as Span[], refusals: [] as Span[] };
  if (!root) return spans;
  const methods = new Map<string, number>();
  for (const { text: name } of select(root, ({ kind }) => kind === 'function'))
    methods.set(name, (methods.get(name) ?? 0) + 1);
  visit(root, (code: Code) => {
    if (code.kind === 'if' || code.kind === 'catch') spans.refusals.push(code);
    if (code.kind !== 'class') return;
    const isBase = /Base|Abstract|ABC|Protocol|Interface|Mixin|abstract|\b(interface|trait) /.test(
      [
        text.slice(code.start, part(code, 1).start),
        ...part(code, 0).parts.map(dotted),
        ...(code.marks ?? []).map(dotted),
      ].join(),
    );
    for (const method of statementsOf(part(code, 1)).filter(({ kind }) => kind === 'function')) {
      const says = /abstract|subclass|overrid|must (be )?implement|self\.class/i.test(
        text.slice(method.marks?.[0]?.start ?? method.start, method.end),
      );
      if (isBase || says || (methods.get(method.text) ?? 0) > 1) spans.abstract.push(method);
    }
  });
  return spans;
}

const echoesArgument = (statement: Code, func: Code): boolean =>
  statement.kind === 'return' &&
  part(statement, 0).kind === 'name' &&
  part(func, 0).parts.length > 1 &&
  part(func, 0).parts.some(({ text }) => text === part(statement, 0).text && text !== 'self');

/** Named functions that are empty, or only return a blank value or an argument. */
function hollowFunctions({ root }: Source): Code[] {
  const isBlank = (code: Code): boolean =>
    code.kind === 'return'
      ? code.parts.every(isBlank)
      : code.text === '...' ||
        (isLiteral(code) && valuesIn(code).every((value) => /^(0|null|true|false|)$/.test(value)));
  return select(
    root ?? NOTHING,
    (code) =>
      code.kind === 'function' &&
      code.text !== '' &&
      statementsOf(part(code, 1)).every(
        (inner) => inner.kind === 'string' || isBlank(inner) || echoesArgument(inner, code),
      ),
  );
}

export function markersOf(source: Source): Marker[] {
  // matchAll copies its pattern, which costs more than the search of a short file.
  const found = SPELLINGS.filter(({ pattern }) => source.text.search(pattern) >= 0).flatMap((spelling) =>
    [...source.text.matchAll(spelling.pattern)].map((match) => {
      const text = match[1] ?? match[0];
      return { spelling, start: match.index + match[0].length - text.length, text };
    }),
  );
  if (found.length === 0) return [];
  const regions = regionsOf(source);
  let region: Region | undefined = regions.next().value;
  const hollows = found.some(({ spelling }) => spelling.inHollow) ? hollowFunctions(source) : [];
  const deliberate = found.some(({ spelling }) => spelling.kind === 'stub') ? deliberateSpans(source) : undefined;
  return found
    .sort((a, b) => a.start - b.start)
    .flatMap(({ spelling: { kind, place, mild, inHollow }, start, text }) => {
      while (region && region.end <= start) region = regions.next().value;
      const here = region && region.start <= start ? (region.isComment ? 'comment' : 'string') : 'code';
      const covers = (span: Span): boolean => span.start <= start && start < span.end;
      const isThrown = kind === 'stub' && place === 'code';
      if (here !== place || (inHollow && !hollows.some(covers)) || (isThrown && deliberate?.abstract.some(covers)))
        return [];
      const isRefusal =
        isThrown && !/todo|["'`][Nn]ot (yet )?implemented( yet)?$/i.test(text) && deliberate?.refusals.some(covers);
      if (isRefusal && /support|only|cannot/i.test(source.excerpt({ start }))) return [];
      return [{ kind, at: { start, end: start + text.length }, text: text.trim(), mild: mild || isRefusal }];
    });
}
