import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { DonewhenError } from '../system/errors.js';
import { DEEPEST_NESTING, tooDeepAt } from '../system/nesting.js';
import type { SourceDocument } from './document.js';
import type { KeyPath } from './schema-errors.js';

export function parseJson(text: string, file: string): SourceDocument {
  const errors: ParseError[] = [];
  const lineAt = (offset = 0): number => text.slice(0, offset).split('\n').length;
  const deep = tooDeepAt(text);
  if (deep !== undefined)
    throw new DonewhenError([{ file, line: lineAt(deep), message: `nested deeper than ${DEEPEST_NESTING} levels.` }]);
  const tree = parseTree(text, errors, { disallowComments: true });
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
