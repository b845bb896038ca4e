import { describeCheck } from '../../contract/describe.js';
import type { Contract } from '../../contract/model.js';
import type { Payload } from '../../harnesses/harness.js';
import { parseRow } from '../../harnesses/transcripts/rows.js';

/** One boolean of a structured answer. */
export interface AnswerField {
  key: string;
  id: string;
  of: 'criteria' | 'checks';
  description: string;
}

/** A field for each criterion, and for each check that no criterion names. */
export function answerFields({ criteria, checks }: Contract): AnswerField[] {
  const covered = new Set(criteria.flatMap((criterion) => criterion.checks));
  const subjects: Omit<AnswerField, 'key'>[] = [
    ...criteria.map(({ id, observe }) => ({ id, of: 'criteria' as const, description: observe })),
    ...checks
      .filter(({ id }) => !covered.has(id))
      .map((check) => ({
        id: check.id,
        of: 'checks' as const,
        description: `The check passes: ${describeCheck(check)}`,
      })),
  ];
  const taken = new Set(['evidence']);
  return subjects.map((subject) => {
    let key = subject.id.replaceAll(/[^\w.-]/g, '_').slice(0, 56);
    while (taken.has(key)) key += '_';
    taken.add(key);
    return { key, ...subject };
  });
}

/** Where the clients put the model's answer in what they print. */
const WRAPPERS = ['structured_output', 'structuredOutput', 'result', 'response'];

/** The booleans of an answer: bare, in a code fence, or inside a client's own JSON. */
export function answerIn(value: unknown): Payload | undefined {
  if (typeof value === 'string')
    return answerIn(parseRow(value.trim()) ?? parseRow(/```(?:json)?\s*(\{[\s\S]*\})\s*```/.exec(value)?.[1] ?? ''));
  if (Array.isArray(value)) return answerIn(value.at(-1));
  if (typeof value !== 'object' || value === null) return undefined;
  const object = value as Payload;
  const wrapped = WRAPPERS.map((key) => object[key]).filter(
    (inner) => inner !== undefined && typeof inner !== 'boolean',
  );
  if (wrapped.length > 0 || object.type === 'result') return wrapped.map(answerIn).find(Boolean);
  const { evidence, ...claims } = object;
  const values = Object.values(claims);
  const isAnswer = values.length > 0 && (evidence !== undefined || values.every((claim) => typeof claim === 'boolean'));
  return isAnswer ? claims : undefined;
}
