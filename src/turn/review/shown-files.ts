// The change as the reviewer reads it: every line numbered, masked, and unable to pass for anything but data.
import type { Change, ChangedFile, FileTexts } from '../../repo/change.js';
import type { Git } from '../../repo/git.js';
import { hunksBetween, type PatchLine } from '../../repo/patch.js';
import type { Redact } from '../../system/redact.js';
import { maskWrittenSecrets } from '../written-secrets.js';

export interface ShownFile {
  path: string;
  /** `modified`, `added, executable`, `renamed from a.ts` */
  what: string;
  /** Why its content is not in the packet. */
  withheld?: string;
  /** The highest line that a finding can name. */
  lines: number;
  rows: string[];
}

const CONTEXT_LINES = 15;
/** A longer line goes on in further rows, so that a part can end anywhere. */
const LONGEST_ROW = /[\s\S]{1,1000}/gu;
const MASK = '[redacted]';

/** Spelled out and not removed, since a reviewer should see a character that hides or reorders code. */
export const visible = (text: string): string =>
  text.replaceAll(
    /[^\P{Cc}\t]|[\u2028-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );

const linesOf = (text = ''): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

/** Found in the whole file, since a hunk may show a key without its first line. */
function keyLines(lines: string[]): Set<number> {
  const found = new Set<number>();
  let inKey = false;
  for (const [index, line] of lines.entries()) {
    if (/-----BEGIN [A-Z ]*PRIVATE KEY/.test(line)) inKey = !line.includes('-----END');
    else if (line.includes('-----END')) inKey = false;
    else if (inKey && /^[\s"'`+#*]*[\w+/=]+[\s"'`+,\\n]{0,12}$/.test(line)) found.add(index + 1);
  }
  return found;
}

function rowsOf(hunks: PatchLine[][], before: string[], after: string[], redact: Redact): string[] {
  const [oldKeys, newKeys] = [keyLines(before), keyLines(after)];
  const rowsOfLine = ({ mark, number, text }: PatchLine): string[] => {
    const isKey = (mark === '-' ? oldKeys : newKeys).has(number);
    const masked = isKey ? MASK : maskWrittenSecrets(redact(text.replace(/^\uFEFF/, '')));
    const pieces = visible(masked).match(LONGEST_ROW) ?? [''];
    return pieces.map((piece, index) => `${String(number).padStart(5)} ${index > 0 ? '…' : mark}${piece}`);
  };
  return hunks.flatMap((hunk, index) => [...(index > 0 ? ['  ...'] : []), ...hunk.flatMap(rowsOfLine)]);
}

/** What happened to a file, besides its lines. */
function describe({ status, before, after }: ChangedFile): string {
  const kind = (after ?? before)?.kind;
  if (before && after && before.kind !== after.kind) return `${status}, from ${before.kind} to ${after.kind}`;
  return kind === 'file' ? status : `${status}, ${kind}`;
}

function show(git: Git, file: ChangedFile, texts: FileTexts, redact: Redact): ShownFile {
  const about = { path: file.path, what: describe(file), lines: 1, rows: [] };
  if ([file.before, file.after].some((side) => side?.kind === 'repository'))
    return { ...about, withheld: 'another repository' };
  if ((file.before && texts.before === undefined) || (file.after && texts.after === undefined))
    return { ...about, withheld: 'too large to read' };
  // A NUL alone would let one comment hide a source file.
  const isBinary = (text = ''): boolean =>
    text.includes('\0') && (text.slice(0, 8000).match(/[\0\uFFFD]/g)?.length ?? 0) * 20 > Math.min(text.length, 8000);
  if (isBinary(texts.after ?? texts.before)) return { ...about, withheld: 'binary' };
  const [before, after] = [isBinary(texts.before) ? [] : linesOf(texts.before), linesOf(texts.after)];
  const whole = (lines: string[], mark: '+' | '-'): PatchLine[] =>
    lines.map((text, index) => ({ mark, number: index + 1, text }));
  const hunks =
    file.before && file.after && before.length > 0
      ? hunksBetween(git, file.before.oid, file.after.oid, CONTEXT_LINES)
      : [[...whole(before, '-'), ...whole(after, '+')]];
  return { ...about, lines: Math.max(1, before.length, after.length), rows: rowsOf(hunks, before, after, redact) };
}

/** A link's text is the path that it leads to. */
function textsOf(change: Change, file: ChangedFile): FileTexts {
  const [texts] = change.texts([file]);
  const side = (name: 'before' | 'after'): string | undefined =>
    file[name]?.kind === 'symlink' ? change[name].read([file.path]).get(file.path) : texts?.[name];
  return { before: side('before'), after: side('after') };
}

/** One file at a time, so that a caller can stop at its limit. */
export function* showFiles(
  git: Git,
  change: Change,
  withhold: (path: string) => string | undefined,
  redact: Redact,
): Generator<ShownFile> {
  const shown = change.files.filter(({ path }) => !withhold(path));
  const gone = new Map(shown.flatMap(({ path, before, after }) => (before && !after ? [[before.oid, path]] : [])));
  const added = shown.flatMap(({ path, before, after }) => (after && !before ? [[after.oid, path] as const] : []));
  const arrived = new Map(added);
  change.texts(shown);
  for (const file of change.files) {
    const { path, before, after } = file;
    const withheld = withhold(path);
    const from = after && !before && gone.get(after.oid);
    const to = before && !after && arrived.get(before.oid);
    const moved = from ? `moved unchanged from ${from}` : to && `moved unchanged to ${to}`;
    if (withheld) yield { path, what: describe(file), withheld, lines: 1, rows: [] };
    else if (moved) yield { path, what: moved, lines: 1, rows: [] };
    else yield show(git, file, textsOf(change, file), redact);
  }
}
