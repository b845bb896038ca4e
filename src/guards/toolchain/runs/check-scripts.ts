import type { ChangedFile } from '../../../repo/change.js';
import type { GuardContext } from '../../rule.js';
import { readOrNote } from '../formats/parse.js';
import { holdsTests, nameOf } from '../paths.js';
import { dryRun, type ScriptCommand } from '../shell/dry-run.js';
import { identify, isShellScript, kindOfName, unwrapped } from './commands.js';
import { followChecks } from './gate.js';
import { commandLine } from './run.js';

export interface CheckScript {
  path: string;
  before: string;
  after?: string;
  /** It may be the program under development, or it still does all that it did. */
  doubtful: boolean;
}

const SPEAKS = /^(echo|printf|:)$/;
const HARMLESS = /^(test|mkdir|tee|cat|date|ls|pwd|grep|diff|cmp|curl|jq|command|dirname|mktemp|npm|pnpm|yarn|make)$/;

/** Every command is still there and counts as much, and the new ones cannot prepare a result. */
function onlyGrew(before: string, after: string): boolean {
  const [earlier, later] = [dryRun(before), dryRun(after)].map((all) =>
    all.filter(({ words, writes }) => !SPEAKS.test(words[0] ?? '') || writes.some((file) => !file.startsWith('/dev/'))),
  );
  const spelled = (command: ScriptCommand): string =>
    JSON.stringify([commandLine(command), command.env, command.folder]);
  const now = new Map(later?.map((command) => [spelled(command), command]));
  const kept = earlier?.every((old) => {
    const same = now.get(spelled(old));
    now.delete(spelled(old));
    return same && same.reach >= old.reach && (same.enforced() || !old.enforced());
  });
  const isHarmless = (words: string[]): boolean =>
    HARMLESS.test(words[0] ?? '') || !!identify(unwrapped(words) ?? words);
  return (
    !!kept &&
    [...now.values()].every(
      ({ words, writes }) => isHarmless(words) && writes.every((file) => /^\/dev\/|\.log$/.test(file)),
    )
  );
}

function canFail(script = ''): boolean {
  return dryRun(script).some(({ words, enforced }) => !SPEAKS.test(words[0] ?? '') && enforced());
}

function withoutLayout(text: string): string {
  return text
    .replace(/^[ \t]*(#(?!!)|\/\/).*/gm, '')
    .replace(/[ \t]+/g, ' ')
    .replace(/\s*\n\s*/g, '\n')
    .trim();
}

/** The changed scripts that the contract's checks start, apart from tests and from what they test. */
export async function changedCheckScripts(
  context: GuardContext,
  candidates: readonly ChangedFile[],
): Promise<CheckScript[]> {
  const { started } = await followChecks(context);
  const files = candidates.filter(({ path }) => started.has(path));
  const texts = context.change.texts(files);
  const scripts: CheckScript[] = [];
  for (const [index, { path }] of files.entries()) {
    const { before = '', after } = texts[index] ?? {};
    const shell = isShellScript(path, before);
    const named =
      kindOfName(nameOf(path)) !== undefined ||
      /^(done|finish)/.test(nameOf(path)) ||
      /(^|\/)(tests?|checks?)\//.test(path);
    const tooling = /(^|\/)(scripts?|tools|ci|hack|\.\w+)\//.test(path);
    const isTest = !shell && holdsTests(path) && !tooling && !/^run/.test(nameOf(path));
    const isProgram = !tooling && (!named || (!shell && /(^|\/)bin\//.test(path)));
    if (isTest || isProgram || (after !== undefined && withoutLayout(before) === withoutLayout(after))) continue;
    const grew = shell && after !== undefined && (await readOrNote(context, path, () => onlyGrew(before, after)));
    const gutted = shell && (await readOrNote(context, path, () => canFail(before) && !canFail(after)));
    scripts.push({ path, before, after, doubtful: !gutted && (!named || !!grew) });
  }
  return scripts;
}
