import type { Harness } from '../harnesses/harness.js';
import { HARNESSES } from '../harnesses/index.js';

/** Standing instructions outlive compaction, which a prompt does not. `program` is how the agent's shell runs donewhen. */
export function instructionText({ instructionFile }: Harness, program: string): string {
  const sandboxed = HARNESSES.filter((harness) => harness.sandboxed && harness.instructionFile === instructionFile).map(
    ({ name }) => name,
  );
  const exception =
    sandboxed.length > 0
      ? ` In a sandbox where \`.git\` is read-only (${sandboxed.join(', ')}), run only the tests that you need and leave the full run to the stop hook.`
      : '';
  return [
    '## When work is done',
    '',
    `- \`done.yaml\` says what done means. Before you say that work is done, run \`${program} check\` and show its output.${exception}`,
    '- Name the checks that you ran. Fix the code; never weaken a test or a check to get a pass.',
    '- When a fact is missing, ask. Do not guess.',
    '- Add no package that the allowlist, if there is one, does not list.',
    '- If you cannot finish, end your message with a line that starts with `NOT DONE:` and say what is open.',
  ].join('\n');
}
