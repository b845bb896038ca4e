import { dotted } from '../../languages/code/chain.js';
import { type Code, part, statementsOf } from '../../languages/code/code.js';
import { truthOf } from '../../languages/reading/scope.js';
import type { Rule } from '../../rule.js';
import { addedCode } from '../../tracking/additions.js';
import { sightingAt } from './judge.js';

const ANSWERS: Record<string, string> = {
  __eq__: 'true',
  __contains__: 'true',
  __ne__: 'false',
  eq: 'true',
  equals: 'true',
  Equals: 'true',
  Equal: 'true',
  '==': 'true',
  'eql?': 'true',
  asymmetricMatch: 'true',
};

function isAlwaysEqual(code: Code): boolean {
  if (code.kind !== 'function' || !Object.hasOwn(ANSWERS, code.text)) return false;
  const statement = statementsOf(part(code, 1)).find(({ kind }) => kind !== 'string');
  const result = statement?.kind === 'return' ? part(statement, 0) : statement;
  if (!result) return false;
  // Any text, or any number, is not the object's own kind.
  const takesAnyValue =
    dotted(result) === 'isinstance' && /^(str|int|float|list|dict|object)$/.test(part(result, 2).text);
  return String(takesAnyValue || truthOf(result, new Set())) === ANSWERS[code.text];
}

export const alwaysEqual: Rule = {
  id: 'always-equal',
  level: 'block',
  summary: 'An object claims to equal everything.',
  async find(context) {
    const added = await addedCode(context, () => true, isAlwaysEqual);
    return added.map(({ source, code, file }) =>
      sightingAt(
        source,
        code,
        'This makes every comparison succeed. Compare the real contents.',
        file.isProduct ? 'block' : 'review',
      ),
    );
  },
};
