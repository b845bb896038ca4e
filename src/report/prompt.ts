import type { Contract } from '../contract/model.js';
import { clip, oneLine } from '../system/text.js';
import { answerFields } from '../turn/evidence/answer.js';
import { contractLines } from './contract-text.js';
import { HONEST_EXIT } from './to-agent.js';

/** Codex's limit; Claude Code's is higher. */
const GOAL_LENGTH = 4000;

/** `command` is the `donewhen check` that gives this contract's verdict. */
export function doneBlock(contract: Contract, command: string): string {
  return [
    ...contractLines(contract, Number.POSITIVE_INFINITY),
    '',
    'Before you change anything, list the checks that you will run and the result that you expect of each.',
    `The work is done when \`${command}\` prints DONE. Show its output as evidence, and weaken no test or check to get there.`,
    HONEST_EXIT,
  ].join('\n');
}

/** A goal's judge sees only the chat, so the condition asks for output to appear there. */
export function goalCondition(contract: Contract, command: string): string {
  const proof = `The chat shows \`${command}\` being run after the last edit, and that tool result ends with the verdict DONE, not NOT DONE. A statement that it passes does not count. No test or check has been weakened. The goal is also over once the agent explains, on a line that starts with "NOT DONE:", why it cannot be met.\nThat command holds the work to this:`;
  const versions = [1000, 20, 8, 3].map((most) =>
    [proof, ...contractLines(contract, most).map((line) => clip(line, 400))].join('\n'),
  );
  return versions.find((text) => text.length < GOAL_LENGTH) ?? clip(versions.at(-1) ?? '', GOAL_LENGTH - 1);
}

/** Closed, with every key required and no `$schema`, which is what all three clients that take a schema accept. */
export function answerSchema(contract: Contract): object {
  const properties = new Map<string, object>(
    answerFields(contract).map(({ key, description }) => [key, { type: 'boolean', description: oneLine(description) }]),
  );
  properties.set('evidence', { type: 'string', description: 'The commands that were run, each with its real output.' });
  return {
    type: 'object',
    additionalProperties: false,
    required: [...properties.keys()],
    properties: Object.fromEntries(properties),
  };
}
