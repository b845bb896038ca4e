export interface PlanLine {
  /** Without list marks, check boxes and bold. */
  text: string;
  line: number;
  /** The innermost heading above it that a plan gives a meaning. */
  section?: Section;
  /** How many headings come before it. */
  heading: number;
  /** Starts a list item or a paragraph, and does not continue one. */
  starts: boolean;
  /** Which fenced code block it is in, counted from 1. */
  fence?: number;
}

const SECTIONS = {
  goal: /^goals?\b/,
  done: /^(done when|definition of done|finish line)/,
  steps: /^(file.level )?steps\b/,
  antiGoals: /^anti.?goals?\b/,
  outOfScope: /^(out.of.scope|non.?goals?)\b/,
  dependencies: /^dependencies\b/,
};
export type Section = keyof typeof SECTIONS;

const LIST_MARK = /^(?:[-*+•]|\d+[.)])\s+(?:\[[ xX]\]\s+)?/;

function sectionOf(heading: string): Section | undefined {
  const title = heading
    .toLowerCase()
    .replace(/^[^a-z]+/, '')
    .replaceAll(/\s+/g, ' ');
  return (Object.keys(SECTIONS) as Section[]).find((section) => SECTIONS[section].test(title));
}

/** `**Finish line:**` and `**Finish line**:` as plain `Finish line:`. */
const unbold = (text: string): string => text.replace(/^(\*\*|__)([^*_`]{1,40})\1/, '$2');

export function readPlanLines(markdown: string): { title?: string; lines: PlanLine[] } {
  const uncommented = markdown.replaceAll(/^ {0,3}<!--[\s\S]*?(-->|$(?![\s\S]))/gm, (comment) =>
    comment.replaceAll(/[^\n]/g, ''),
  );
  const lines: PlanLine[] = [];
  let title: string | undefined;
  let open: { section?: Section; depth: number } = { depth: 0 };
  let fenceMark: string | undefined;
  let fences = 0;
  let headings = 0;
  let afterBreak = true;
  for (const [index, raw] of uncommented.split('\n').entries()) {
    const text = raw.trim();
    const place = { line: index + 1, section: open.section, heading: headings };
    const [, marks = '', heading] = /^(#{1,6})\s*(\S.*)$/.exec(text) ?? [];
    if (fenceMark && text.startsWith(fenceMark)) fenceMark = undefined;
    else if (fenceMark) lines.push({ ...place, text: raw, starts: false, fence: fences });
    else if (/^(`{3,}[^`]*|~{3,}.*)$/.test(text)) {
      fenceMark = /^(`+|~+)/.exec(text)?.[0];
      fences++;
    } else if (heading) {
      const section = sectionOf(heading);
      headings++;
      if (section || marks.length <= open.depth) open = { section, depth: marks.length };
      if (!section && marks === '#') title ??= heading.replace(/^plan\s*:\s*/i, '');
    } else if (text) {
      lines.push({ ...place, text: unbold(text.replace(LIST_MARK, '')), starts: afterBreak || LIST_MARK.test(text) });
    }
    afterBreak = text === '' || heading !== undefined;
  }
  return { title, lines };
}
