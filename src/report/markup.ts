import { printable } from '../system/text.js';

/** HTML or XML that is safe as it stands. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

type Part = Markup | string | number | false | undefined | readonly Part[];

function render(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (Array.isArray(part)) return part.map(render).join('');
  if (part === undefined || part === false) return '';
  // XML has no spelling for half a surrogate pair, or for these two.
  const legal = printable(String(part)).replaceAll(/\p{Cs}|[\ufffe\uffff]/gu, '\ufffd');
  return legal.replaceAll(/[&<>"']/g, (character) => ENTITIES[character] ?? '');
}

/** A template in which every value is escaped, unless it is itself markup. */
export function markup(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(strings.map((string, index) => string + render(parts[index])).join(''));
}
