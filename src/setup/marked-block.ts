export interface Marks {
  start: string;
  end: string;
}

function locate(text: string, { start, end }: Marks): [from: number, to: number] | undefined {
  const close = text.indexOf(end, text.indexOf(start));
  if (!text.includes(start) || close < 0) return undefined;
  const after = close + end.length;
  return [text.lastIndexOf(start, close), after + (/^\r?\n/.exec(text.slice(after, after + 2))?.[0].length ?? 0)];
}

/** Appends a block to a file's text, or to no file. A block that is there already is left as its owner has it. */
export function addBlock(text: string | undefined, marks: Marks, body: string): string {
  if (text !== undefined && locate(text, marks)) return text;
  const block = `${text === undefined ? '' : '\n'}${marks.start}\n${body}\n${marks.end}\n`;
  return (text ?? '') + (text?.includes('\r\n') ? block.replaceAll('\n', '\r\n') : block);
}

/** Adds to the end of a block, which is made if there is none. */
export function extendBlock(text: string | undefined, marks: Marks, body: string): string {
  const place = text && locate(text, marks);
  if (!text || !place) return addBlock(text, marks, body);
  const end = text.lastIndexOf(marks.end, place[1]);
  const added = `\n${body}\n`;
  return text.slice(0, end) + (text.includes('\r\n') ? added.replaceAll('\n', '\r\n') : added) + text.slice(end);
}

/** The text as it was before `addBlock`. Undefined where the block was the whole file. */
export function removeBlock(text: string, marks: Marks): string | undefined {
  const place = locate(text, marks);
  if (!place) return text;
  const [before, after] = [text.slice(0, place[0]), text.slice(place[1])];
  if (before === '') return after || undefined;
  const trimmed = before.replace(/\r?\n$/, '');
  return (after === '' || trimmed.endsWith('\n') ? trimmed : before) + after;
}
