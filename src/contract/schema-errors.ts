import type * as z from 'zod/mini';
import { suggest } from '../system/nearest.js';
import { plural } from '../system/text.js';

export type KeyPath = readonly PropertyKey[];
/** Records a mistake at a place in the file. */
export type Complain = (path: KeyPath, message: string) => void;

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map of keys',
  record: 'a map of keys',
};

/** What people write, coming from other tools, for a key that is spelled nothing like it. */
const SYNONYMS: Record<string, string> = {
  checks: 'verify',
  criteria: 'acceptance',
  command: 'run',
  cmd: 'run',
  script: 'run',
  name: 'id',
  description: 'observe',
  dir: 'cwd',
  workdir: 'cwd',
  working_directory: 'cwd',
  url: 'http',
  path: 'file',
  protected: 'frozen',
  rules: 'guards',
};

/** The keys of the map at a path in the schema. */
function keysAt(schema: z.core.$ZodType, path: KeyPath): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === 'optional') return keysAt(def.innerType, path);
  if (def.type === 'union') return def.options.flatMap((option) => keysAt(option, path));
  if (def.type === 'array' && path.length > 0) return keysAt(def.element, path.slice(1));
  if (def.type !== 'object') return [];
  const inner = def.shape[String(path[0])];
  return inner ? keysAt(inner, path.slice(1)) : Object.keys(def.shape).filter((key) => key !== '$schema');
}

function nameOf(path: KeyPath): string {
  const key = path.findLast((part) => typeof part === 'string');
  if (key === undefined) return 'the contract';
  return typeof path.at(-1) === 'number' ? `each entry of "${key}"` : `"${key}"`;
}

/** The types that an issue wanted, if it is only about the type of the value itself. */
function wantedTypes(issue: Issue): string[] | undefined {
  if (issue.path.length > 0) return undefined;
  if (issue.code === 'invalid_type') return [TYPE_NAMES[issue.expected] ?? issue.expected];
  if (issue.code !== 'invalid_union') return undefined;
  const branches = issue.errors.map(([first]) => first && wantedTypes(first));
  if (branches.includes(undefined)) return undefined;
  const names = branches.flatMap((branch) => branch ?? []);
  return names.includes('true or false') ? names.filter((name) => !/number|true/.test(name)) : names;
}

function sizeRule(side: 'least' | 'most', limit: number | bigint, origin: string): string {
  if (origin === 'array') return `have at ${side} ${plural(Number(limit), 'entry', 'entries')}`;
  return origin === 'string' ? `have at ${side} ${plural(Number(limit), 'character')}` : `be at ${side} ${limit}`;
}

/** Puts the schema's issues into words. */
export function explainIssues(
  schema: z.core.$ZodType,
  issues: readonly Issue[],
  complain: Complain,
  under: KeyPath = [],
): void {
  for (const issue of issues) {
    const path = [...under, ...issue.path];
    const name = nameOf(path);
    const types = wantedTypes({ ...issue, path: [] });
    if (types && issue.input === undefined) complain(path, `${name} is missing.`);
    else if (types) {
      const quoting =
        types.includes('text') && !Array.isArray(issue.input) ? ' If it holds ": ", put it in quotes.' : '';
      complain(path, `${name} must be ${types.join(' or ')}.${quoting}`);
    } else if (issue.code === 'unrecognized_keys') {
      const known = keysAt(schema, path);
      for (const key of issue.keys) {
        const synonym = known.find((candidate) => candidate === SYNONYMS[key]);
        complain([...path, key], `unknown key "${key}". ${suggest(synonym ?? key, known)}`);
      }
    } else if (issue.code === 'invalid_union') {
      const fitting = issue.errors.find(([first]) => first && !wantedTypes(first));
      explainIssues(schema, fitting ?? [], complain, path);
    } else if (issue.code === 'invalid_value') {
      complain(
        path,
        `${name} cannot be ${JSON.stringify(issue.input) ?? 'empty'}. ${suggest(String(issue.input), issue.values.map(String))}`,
      );
    } else if (issue.code === 'invalid_key') {
      complain(path, `the key ${JSON.stringify(path.at(-1))} ${issue.issues[0]?.message}.`);
    } else if (issue.code === 'too_small')
      complain(path, `${name} must ${sizeRule('least', issue.minimum, issue.origin)}.`);
    else if (issue.code === 'too_big') complain(path, `${name} must ${sizeRule('most', issue.maximum, issue.origin)}.`);
    else if (issue.code === 'custom' || issue.code === 'invalid_format') complain(path, `${name} ${issue.message}.`);
    else complain(path, `${name} is not valid.`);
  }
}
