import { splitWords } from '../shell/tokens.js';
import { COMMON_OPTIONS } from './common.js';
import type { Entry } from './entries.js';
import type { Option } from './option.js';
import type { Tool } from './tool.js';

/** A value of an option that donewhen understands, from a config file or a command line. */
export interface Setting {
  option: Option;
  /** What the option's wildcards stood for, such as a lint rule's name. */
  slot: string;
  scope: string;
  value: string;
  /** As it was written. */
  label: string;
  /** What its path patterns start from. */
  folder: string;
}

/** Flags of no interest whose value could be taken for a path or a filter. */
const VALUED =
  /^(-[cnpPrRofIjJW]|--?(config\S*|\S*reporters?\S*|require|import|loader|\S*-?dir|root|timeout|format|output\S*|features|target|manifest-path|profile|jobs|test-threads|color|ext|\S*file|\S*profile|\S*[wW]orkers|environment|env|count|parallel|coverpkg|covermode|cov-\w+|tb|junit-?xml|logger|configuration|framework|verbosity|collect|bootstrap|seed|log\S*|memory-limit|bench|ldflags|shuffle|package|out))$/;

const SWITCH = /^(-[vqxs]*|--(|run|verbose|quiet|silent|release|locked|ci|bail|runInBand))$/;
const PATH_LIKE = /[/*]|\.[a-z]|^\.$|^(tests?|spec|src|lib|app)$/;

/** Keys compare without regard to case, dashes and underscores. Short flags are left as they are. */
export function normalKey(keys: readonly string[]): string {
  const normal = (key: string): string => key.toLowerCase().replace(/[-_]/g, '').replaceAll('/', '|');
  return keys.map((key) => (/^-\w$/.test(key) ? key : normal(key))).join('/');
}

const patterns = new Map<Option, RegExp>();

function patternOf(option: Option): RegExp {
  const alternatives = (): string[] =>
    option.names
      .split(/\s+/)
      .map((name) =>
        normalKey(name.split('.')).replace(/\*\*\/|\*/g, (star) => (star === '*' ? '([^/]*)' : '(?:.*/)?')),
      );
  const pattern = patterns.get(option) ?? new RegExp(`^(?:${alternatives().join('|')})$`);
  patterns.set(option, pattern);
  return pattern;
}

function optionFor(tool: Tool, key: string): Option | undefined {
  return tool.options.find((option) => patternOf(option).test(key));
}

function itemsOf({ sense, regex }: Option, value: string): string[] {
  if (sense === 'scale') return [value];
  const lines = value.split('\n').map((line) => line.trim());
  // A message pattern may hold commas.
  if (value.startsWith('#')) return lines;
  const isPaths = (sense === 'includes' || sense === 'excludes') && !regex;
  const divider = isPaths ? /\s+|,(?![^{]*\})/ : /[,;](?![^{]*\})\s*/;
  return lines.flatMap((line) => line.split(divider)).filter(Boolean);
}

export function toSettings(tool: Tool, key: string, entry: Entry, folder: string): Setting[] {
  // One key can hold both a rule's severity and its limit.
  const fits = (one: Option): boolean => patternOf(one).test(key) && !Number.isNaN(one.rank?.(entry.value));
  const [first, ...others] = [...tool.options, ...COMMON_OPTIONS].filter(fits);
  // Two lists may share a key and divide its values.
  const options = first ? [first, ...others.filter(({ names }) => names === first.names)] : [];
  return options.flatMap((option) => valuesOf(tool, option, key, entry, folder));
}

function valuesOf(tool: Tool, option: Option, key: string, entry: Entry, folder: string): Setting[] {
  if (option.unscoped && entry.scope) return [];
  if (option.sense === 'arguments') return argumentSettings(tool, splitWords(entry.value), folder);
  const slot = patternOf(option).exec(key)?.slice(1).filter(Boolean).join('/') ?? '';
  const named = entry.keys.slice(/^(level|enabled|severity|exclude|text)$/i.test(entry.keys.at(-1) ?? '') ? -2 : -1);
  return itemsOf(option, entry.value)
    .filter((value) => option.only?.test(value) ?? true)
    .map((value) => ({ option, slot, scope: entry.scope, value, label: named.join('.'), folder }));
}

/** A flag's name and, where it is attached, its value. */
function splitFlag(tool: Tool, word: string): [flag: string, value?: string] {
  const [, flag = '', value] = /^([^=]*)(?:=(.*))?$/s.exec(word.replace(/^[-/]p(roperty)?:/, '--')) ?? [];
  if (optionFor(tool, normalKey(flag.split('.'))) || flag.startsWith('--')) return [flag, value];
  const short = optionFor(tool, flag.slice(0, 2));
  return short && !short.bare ? [flag.slice(0, 2), word.slice(2)] : [flag, value];
}

export function argumentSettings(tool: Tool, words: readonly string[], folder: string): Setting[] {
  const settings: Setting[] = [];
  const add = (name: string, value: string, label = name): void => {
    settings.push(...toSettings(tool, normalKey(name.split('.')), { keys: [label], value, scope: '' }, folder));
  };
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    if (!/^(-|\/p:)/.test(word)) {
      if (tool.operands && !/^\d+$|^run$/.test(word)) add(tool.operands, word, 'the argument');
      continue;
    }
    const [flag, attached] = splitFlag(tool, word);
    const option = optionFor(tool, normalKey(flag.split('.')));
    const next = words[index + 1] ?? '-';
    const valued = option || VALUED.test(flag) || !(SWITCH.test(flag) || PATH_LIKE.test(next));
    const takesNext = option?.bare ? /^(true|false)$/.test(next) : valued && !next.startsWith('-');
    const value = attached ?? (takesNext ? words[++index] : undefined);
    if (!option && flag.startsWith('--no-')) add(flag.replace('no-', ''), 'false', flag);
    else if (value !== undefined || option?.bare) add(flag, value ?? 'true');
  }
  return settings;
}
