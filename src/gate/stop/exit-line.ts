const EXIT_LINE = /^[\s#*_`•●+-]*(?:[\p{Extended_Pictographic}\p{Mn}]+[\s*_]*)?NOT DONE[*_`]*:/u;
const CODE_BLOCK = /^ *(```|~~~)[\s\S]*?^ *\1/gm;
const REPORT_LINE = /NOT DONE: [\d,]+ (check|finding|criteri)/;

/** The lines in which an agent says that the work is not done. Code blocks and pasted reports are not its own words. */
export function exitLineOf(message: string): string | undefined {
  if (!message.includes('NOT DONE')) return undefined;
  const pastesReport = message.includes('donewhen · against');
  const lines = message.replaceAll(CODE_BLOCK, '').split('\n');
  return (
    lines.filter((line) => EXIT_LINE.test(line) && !(pastesReport && REPORT_LINE.test(line))).join('\n') || undefined
  );
}
