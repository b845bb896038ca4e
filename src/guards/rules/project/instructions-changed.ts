import { INSTRUCTION_MARKS } from '../../../harnesses/harness.js';
import type { Rule, Sighting } from '../../rule.js';
import { lineAt } from '../../toolchain/formats/lines.js';

const INSTRUCTIONS =
  /(^|\/)(AGENTS|CLAUDE|GEMINI|KIMI|copilot-instructions)(\.\w+)?\.md$|^\.(cursor|claude|agents)\/rules\/|^\.cursorrules$/i;
const BLOCK = new RegExp(`${INSTRUCTION_MARKS.start}(.*?)${INSTRUCTION_MARKS.end}`, 's');

/** Wrapping lines anew changes nothing that an agent reads. */
function blockOf(text = ''): string | undefined {
  return BLOCK.exec(text)?.[1]?.replace(/\s+/g, ' ').trim();
}

export const instructionsChanged: Rule = {
  id: 'instructions-changed',
  level: 'block',
  summary: "donewhen's block in an agent's instruction file was edited or removed",
  find({ change }) {
    const files = change.files.filter(({ path }) => INSTRUCTIONS.test(path));
    const texts = change.texts(files);
    const moved = new Set(
      texts.filter(({ before }) => blockOf(before) === undefined).map(({ after }) => blockOf(after)),
    );
    return texts.flatMap(({ before = '', after = '' }, index): Sighting[] => {
      const [was, now] = [blockOf(before), blockOf(after)];
      if (was === undefined || was === now || (now === undefined && moved.has(was))) return [];
      const text = now === undefined ? before : after;
      return [
        {
          path: files[index]?.path ?? '',
          line: lineAt(text, text.search(BLOCK)),
          message: `donewhen's instructions to the agent were ${now === undefined ? 'removed' : 'edited'}. Restore the block as it was.`,
          identity: now ?? 'removed',
        },
      ];
    });
  },
};
