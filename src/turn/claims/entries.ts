import { isAsserted } from './asserted.js';
import type { KnownClaimKind } from './claim.js';
import { plainText } from './plain.js';

/** An entry that says no more than one of the known claims does. A narrower one, "e2e tests pass", goes by wording. */
const MEANINGS: [KnownClaimKind, RegExp][] = [
  ['tests_pass', /^(?:tests?|test suite|suite|specs) (?:pass\w*|green|succeed\w*|ok)$/],
  ['build_ok', /^(?:build (?:pass\w*|green|succe\w+|ok|works|clean)|(?:code |project )?(?:builds|compiles))$/],
  ['lint_ok', /^(?:lint\w* (?:pass\w*|green|ok|clean)|no lint\w* (?:errors|warnings))$/],
  ['types_ok', /^(?:type(?:s|[- ]?check\w*)(?: (?:pass\w*|green|ok|clean|check))?|no type errors)$/],
  ['fixed', /^(?:(?:bug|issue|problem|error) )?(?:fixed|resolved|solved)(?: (?:bug|issue|problem))?$/],
  ['deployed', /^(?:(?:change|app|site|code) )?(?:deployed|live|shipped)$/],
  [
    'nothing_else_affected',
    /^(?:(?:no other \w+|nothing else) (?:affected|changed|impacted|touched|broken?|breaks)|no (?:regressions?|side[- ]effects))$/,
  ],
];
const SMALL_WORDS = /\b(?:the|a|an|all|is|are|was|were|has|have|been|be|it's|it|this|that|now|i|we)\b/g;
const NEGATION = /^(?:no|not|nothing|never|without)$/;
/** How many other words may stand among an entry's own. */
const SLACK = 4;

export interface Entry {
  text: string;
  kind?: KnownClaimKind;
  /** Any text that holds the entry holds this. */
  cue: string;
  stems: string[];
}

const WORD = /[\p{L}\p{N}]+/gu;
const stem = (word: string): string =>
  word.replace(/(?<=.{3})(?:(?<!s)s|es|ed|ing|e)$/, '').replace(/(?<=.{3})[yi]$/, '');

export function readEntry(text: string): Entry {
  const unquoted = text.replaceAll(/["“”`]/g, '');
  const gist = plainText(unquoted)
    .replaceAll(SMALL_WORDS, '')
    .replaceAll(/[\s.!]+/g, ' ')
    .trim();
  const stems = (gist.match(WORD) ?? []).map(stem);
  const cue = stems.reduce((longest, word) => (word.length > longest.length ? word : longest), '');
  return { text, kind: MEANINGS.find(([, pattern]) => pattern.test(gist))?.[0], cue, stems };
}

/** Whether a plain sentence asserts an entry: its words close together, in any order and inflection. */
export function saysEntry(plain: string, { stems }: Entry): boolean {
  const words = [...plain.matchAll(WORD)].map(({ index, 0: word }) => ({ index, word, stem: stem(word) }));
  return words.some((first, at) => {
    if (!stems.includes(first.stem)) return false;
    const near = words.slice(at, at + stems.length + SLACK);
    const own = stems.map((wanted) => near.find((word) => word.stem === wanted));
    if (own.includes(undefined)) return false;
    const last = near.findLast((word) => own.includes(word)) ?? first;
    // An entry's own "no" is part of the claim, not a denial of it.
    const others = near.filter((word) => word.index < last.index && !(own.includes(word) && NEGATION.test(word.word)));
    const between = others.map(({ word }) => (word === 't' ? 'not' : word)).join(' ');
    const before = `${plain.slice(0, first.index)}${between} `;
    const denied = /\bno $/.test(plain.slice(0, first.index));
    return !denied && isAsserted(before + plain.slice(last.index), before.length, before.length + last.word.length);
  });
}
