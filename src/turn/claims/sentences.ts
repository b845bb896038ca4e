import { plainText } from './plain.js';

export interface Line {
  /** Without its list or heading mark. */
  text: string;
  form: 'prose' | 'item' | 'heading' | 'open-box' | 'code' | 'quote';
  /** The heading or the line ending in a colon that this one stands under. */
  lead: string;
}

export interface Sentence extends Line {
  plain: string;
}

/** Patterns see no more than this at once, which keeps the work linear whatever they do. */
const LONGEST_SENTENCE = 500;
const FENCE = /^(?:```|~~~)/;
const ITEM = /^(?:[-*+•]|\d{1,3}[.)])\s+(?:\[([ xX~-])\]\s*)?/;
const HEADING = /^#{1,6}\s+/;
const BOLD_LINE = /^\W{0,4}\*\*[^*]{1,80}\*\*:?$/;
const INTRODUCES = /:\**$/;
const SENTENCE_END = /`[^`]{0,200}`|"[^"]{0,200}"|(?<!\b(?:e\.g|i\.e|vs|etc))([.!?]\**\s|[。？！])/g;

/** The lines of a Markdown message, each with its form and what introduces it. */
export function linesOf(message: string): Line[] {
  const lines: Line[] = [];
  let [fenced, heading, intro, introduced] = [false, '', '', false];
  let parent = { text: '', indent: 0 };
  for (const raw of message.split(/\r\n?|\n/)) {
    const text = raw.trim();
    if (!text) continue;
    if (FENCE.test(text) && !text.includes('```', 4)) {
      fenced = !fenced;
      introduced = true;
      continue;
    }
    if (fenced || text.startsWith('>')) {
      lines.push({ text, form: fenced ? 'code' : 'quote', lead: intro || heading });
      continue;
    }
    const item = ITEM.exec(text);
    if (item || text.startsWith('|')) {
      const [body, indent] = [text.slice(item?.[0].length), raw.length - raw.trimStart().length];
      const nested = indent > parent.indent && INTRODUCES.test(parent.text);
      const form = item?.[1] && !/x/i.test(item[1]) ? 'open-box' : 'item';
      lines.push({ text: body, form, lead: `${intro || heading}${nested ? ` ${parent.text}` : ''}` });
      if (indent <= parent.indent || !parent.text) parent = { text: body.slice(-120), indent };
      introduced = true;
    } else if (HEADING.test(text) || BOLD_LINE.test(text)) {
      const title = text.replace(HEADING, '');
      lines.push({ text: title, form: 'heading', lead: '' });
      [heading, intro, introduced] = [title.slice(0, 120), '', false];
    } else {
      // A heading governs its list and its first paragraph; prose after those is the message's own again.
      if (introduced) heading = '';
      lines.push({ text, form: 'prose', lead: heading });
      introduced = !INTRODUCES.test(text.slice(-4));
      intro = introduced ? '' : (splitSentences(text.slice(-200)).at(-1) ?? '');
    }
  }
  return lines;
}

function splitSentences(text: string): string[] {
  const parts: string[] = [];
  let start = 0;
  const cut = (end: number): void => {
    for (; start < end; start = Math.min(end, start + LONGEST_SENTENCE))
      parts.push(text.slice(start, Math.min(end, start + LONGEST_SENTENCE)).trim());
  };
  for (const { index, 1: end } of text.matchAll(SENTENCE_END)) if (end) cut(index + end.length);
  cut(text.length);
  return parts.filter(Boolean);
}

/** The sentences of a line; with `keep`, only those that it accepts, since making them plain is the costly part. */
export function sentencesOf({ text: whole, form, lead }: Line, keep = (_: string) => true): Sentence[] {
  if (!keep(whole)) return [];
  const parts = splitSentences(whole);
  return (parts.length > 1 ? parts.filter(keep) : parts).map((text) => ({ text, form, lead, plain: plainText(text) }));
}
