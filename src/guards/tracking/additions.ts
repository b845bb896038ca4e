import { type Code, NOTHING, print } from '../languages/code/code.js';
import type { Source } from '../languages/source.js';
import type { GuardContext } from '../rule.js';
import { pairOff } from './bags.js';
import { type CodeFile, codeFiles, isParsed } from './files.js';
import { isTestCode } from './product.js';

/** A piece of code, and what stands around it. */
export interface Located {
  code: Code;
  /** The innermost named function, or `NOTHING`. */
  func: Code;
  /** Whether a branch, a handler or a callback stands between it and that function. */
  isNested: boolean;
  source: Source;
  file: CodeFile;
}

function locate(file: CodeFile, source: Source | undefined, wanted: (code: Code) => boolean): Located[] {
  const found: Located[] = [];
  const walk = (code: Code, func: Code, isNested: boolean): void => {
    if (!source || (file.isProduct && code.kind === 'class' && isTestCode(code))) return;
    if (wanted(code)) found.push({ code, func, isNested, source, file });
    const isNamed = code.kind === 'function' && (code.text !== '' || func === NOTHING);
    for (const inner of code.parts)
      walk(inner, isNamed ? code : func, !isNamed && (isNested || /^(if|catch|function)$/.test(code.kind)));
  };
  walk(source?.root ?? NOTHING, NOTHING, false);
  return found;
}

/** The wanted code that the change brings. What only moved between the chosen files is not among it. */
export async function addedCode(
  context: GuardContext,
  chosen: (file: CodeFile) => boolean,
  wanted: (code: Code) => boolean,
  keyOf: (code: Code) => string = print,
): Promise<Located[]> {
  const files = (await codeFiles(context)).filter((file) => chosen(file) && isParsed(file));
  const news = new Set(files.flatMap((file) => locate(file, file.after, wanted)));
  if (news.size > 0)
    pairOff(new Set(files.flatMap((file) => locate(file, file.before, wanted))), news, ({ code }) => keyOf(code));
  return [...news];
}
