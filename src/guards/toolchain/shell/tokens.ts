export interface Token {
  /** A word keeps its quotes. */
  text: string;
  kind: 'word' | 'operator' | 'redirect';
}

const BLANK = /(?:[ \t\r]|\\\n|#.*)+/y;
const REDIRECT = /(?:\d*|&)(?:<<<|<<-?|>>|[<>]&|>\||[<>](?!\())/y;
const OPERATOR = /&&|\|\||;;&?|\|&|[\n;&|()]/y;
const WORD_END = /[\s;&|()<>]/;
const PARTNERS: Record<string, string> = { '(': ')', '{': '}', '"': '"', '`': '`' };

/** The offset after the quote, escape or expansion that starts at `start`; after one character for anything else. */
export function skipPart(text: string, start: number, quoted = false): number {
  const char = text.charAt(start);
  if (char === '\\') return start + 2;
  if (char === "'" && !quoted) return text.indexOf("'", start + 1) + 1 || text.length;
  const expansion = char === '$' && /[({]/.test(text.charAt(start + 1));
  if (expansion) return skipEnclosed(text, start + 1);
  return char === '"' || char === '`' ? skipEnclosed(text, start) : start + 1;
}

function skipEnclosed(text: string, open: number): number {
  const opener = text.charAt(open);
  let at = open + 1;
  while (at < text.length && text[at] !== PARTNERS[opener]) {
    at = opener === '(' && text[at] === '(' ? skipEnclosed(text, at) : skipPart(text, at, opener === '"');
  }
  return at + 1;
}

function wordEnd(text: string, start: number): number {
  if (text.startsWith('[[ ', start))
    return text.indexOf(']]', start) + 2 > 1 ? text.indexOf(']]', start) + 2 : text.length;
  if (text.startsWith('((', start)) return skipEnclosed(text, start);
  let at = /[<>]/.test(text.charAt(start)) ? start + 1 : start;
  while (at < text.length) {
    if (text[at] === '(' && at > start && /[=<>@!?*+]/.test(text.charAt(at - 1))) at = skipEnclosed(text, at);
    else if (WORD_END.test(text.charAt(at))) break;
    else at = skipPart(text, at);
  }
  return Math.max(at, start + 1);
}

export function unquote(word: string): string {
  return word.replace(/'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"|\\([\s\S])/g, (_, single, double, escaped) =>
    String(single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? (escaped === '\n' ? '' : escaped)),
  );
}

/** A here-document's body takes the place of its delimiter. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  const documents: Token[] = [];
  let at = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    const found = pattern.exec(text)?.[0];
    at += found?.length ?? 0;
    return found;
  };
  const readDocument = (delimiter: Token): void => {
    const lines: string[] = [];
    const end = unquote(delimiter.text);
    for (let line = take(/.*\n?/y); line && line.trim() !== end; line = take(/.*\n?/y)) lines.push(line);
    delimiter.text = `'${lines.join('').replaceAll("'", '')}'`;
  };
  for (take(BLANK); at < text.length; take(BLANK)) {
    const redirect = take(REDIRECT);
    const operator = redirect || text.startsWith('((', at) ? undefined : take(OPERATOR);
    if (redirect) tokens.push({ text: redirect, kind: 'redirect' });
    else if (operator) tokens.push({ text: operator, kind: 'operator' });
    else {
      const start = at;
      at = wordEnd(text, start);
      const word: Token = { text: text.slice(start, at), kind: 'word' };
      if (/^\d*<<-?$/.test(tokens.at(-1)?.text ?? '')) documents.push(word);
      tokens.push(word);
    }
    if (operator === '\n') documents.splice(0).forEach(readDocument);
  }
  return tokens;
}

export function splitWords(text: string): string[] {
  return tokenize(text).flatMap((token) => (token.kind === 'word' ? [unquote(token.text)] : []));
}

export function quoteWords(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}
