import { argumentsOf, type Code, part } from './code.js';

/** One step of `a.b(c).d`. */
export interface Link {
  name: string;
  /** Present when the step is called. */
  args?: Code[];
  /** The chain up to and including this step. */
  code: Code;
}

export function chainOf(code: Code): Link[] {
  if (code.kind === 'await') return chainOf(part(code, 0));
  if (code.kind !== 'member' && code.kind !== 'call') return [{ name: code.kind === 'name' ? code.text : '', code }];
  const links = chainOf(part(code, 0));
  const last = links.at(-1);
  if (code.kind === 'member') links.push({ name: code.text, code });
  else if (last && !last.args) Object.assign(last, { args: argumentsOf(code), code });
  else links.push({ name: '', args: argumentsOf(code), code });
  return links;
}

/** `a.b.d` for `a.b(c).d`. */
export function dotted(code: Code): string {
  if (code.kind === 'member') return `${dotted(part(code, 0))}.${code.text}`;
  if (code.kind === 'call' || code.kind === 'await') return dotted(part(code, 0));
  return code.kind === 'name' ? code.text : '';
}

/** `d` for `a.b(c).d`. */
export function lastName(code: Code): string {
  if (code.kind === 'call' || code.kind === 'await') return lastName(part(code, 0));
  return code.kind === 'name' || code.kind === 'member' ? code.text : '';
}

/** The lower-case words of an identifier or a sentence. */
export function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}
