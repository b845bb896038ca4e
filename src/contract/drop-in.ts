import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { DonewhenError } from '../system/errors.js';
import { suggest } from '../system/nearest.js';
import { checkIds, type Reader, readDocument, type SourceDocument } from './document.js';
import { readDropInCheck } from './drop-in-check.js';
import { type DropInFile, dropInSchema } from './drop-in-schema.js';
import { type Contract, emptyContract, type ReadOptions } from './model.js';
import type { KeyPath } from './schema-errors.js';

function parseJson(text: string, file: string): SourceDocument {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: true });
  const lineAt = (offset = 0): number => text.slice(0, offset).split('\n').length;
  const [mistake] = errors;
  if (mistake || !tree) {
    const cause = mistake && printParseErrorCode(mistake.error).replaceAll(/\B[A-Z]/g, ' $&');
    const message = `not valid JSON: ${cause?.toLowerCase() ?? 'it is empty'}.`;
    throw new DonewhenError([{ file, line: lineAt(mistake?.offset), message }]);
  }
  const lineOf = (path: KeyPath): number => {
    const node = findNodeAtLocation(tree, path as (string | number)[]);
    return node ? lineAt(node.offset) : lineOf(path.slice(0, -1));
  };
  return { data: JSON.parse(text), lineOf };
}

function toContract(file: DropInFile, reader: Reader): Contract {
  const { complain, lineOf, rules } = reader;
  checkIds(file.checks, 'checks', reader);
  checkIds(file.criteria, 'criteria', reader);
  const known = file.criteria.map(({ id }) => id);
  const checks = file.checks.flatMap((entry, index) => {
    for (const id of entry.criteria.filter((name) => !known.includes(name))) {
      complain(['checks', index, 'criteria'], `no criterion has the id "${id}". ${suggest(id, known)}`);
    }
    const complainWithin: Reader['complain'] = (path, message) => complain(['checks', index, ...path], message);
    return readDropInCheck(entry, { ...file, line: lineOf(['checks', index]) }, complainWithin) ?? [];
  });
  return {
    ...emptyContract(),
    criteria: file.criteria.map(({ id, description }, index) => ({
      id,
      observe: description,
      checks: file.checks.filter(({ criteria }) => criteria.includes(id)).map((check) => check.id),
      line: lineOf(['criteria', index]),
    })),
    checks,
    guards: Object.fromEntries(Object.keys(rules).map((rule) => [rule, 'off'])),
    env: file.env ?? {},
    inheritEnv: file.inheritEnv ?? [],
    redactEnv: file.redactEnv ?? [],
  };
}

export function readDropInContract(text: string, options: ReadOptions): Contract {
  return readDocument(parseJson(text, options.file), dropInSchema(), options, toContract);
}
