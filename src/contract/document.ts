import type * as z from 'zod/mini';
import { DonewhenError, type Problem } from '../system/errors.js';
import type { Contract, ReadOptions } from './model.js';
import { type Complain, explainIssues, type KeyPath } from './schema-errors.js';

export interface SourceDocument {
  data: unknown;
  /** The line of the key or entry at a path, or of the nearest thing around it that exists. */
  lineOf(path: KeyPath): number;
}

export interface Reader extends ReadOptions, Pick<SourceDocument, 'lineOf'> {
  complain: Complain;
}

export function checkIds(entries: { id: string }[], key: string, { complain, lineOf }: Reader): void {
  const first = new Map<string, number>();
  for (const [index, { id }] of entries.entries()) {
    const earlier = first.get(id);
    if (earlier === undefined) first.set(id, index);
    else complain([key, index, 'id'], `the id "${id}" is already used on line ${lineOf([key, earlier])}.`);
    if (!/^[^\p{C}]{1,100}$/u.test(id)) complain([key, index, 'id'], 'an id is one line of 1 to 100 characters.');
  }
}

/** Holds a document against its schema and makes a contract of it, or throws its mistakes with their lines. */
export function readDocument<T>(
  { data, lineOf }: SourceDocument,
  schema: z.ZodMiniType<T>,
  options: ReadOptions,
  toContract: (file: T, reader: Reader) => Contract,
): Contract {
  const problems: Problem[] = [];
  const complain: Complain = (path, message) =>
    problems.push({ file: options.file, line: lineOf(path), message: message.trim() });

  const parsed = schema.safeParse(data, { reportInput: true });
  if (!parsed.success) explainIssues(schema, parsed.error.issues, complain);
  const contract = parsed.success ? toContract(parsed.data, { ...options, complain, lineOf }) : undefined;
  if (contract && problems.length === 0) return contract;
  throw new DonewhenError(problems.sort((one, other) => (one.line ?? 0) - (other.line ?? 0)).slice(0, 20));
}
