import type { Code } from './code/code.js';
import { Lowering } from './code/lowering.js';
import { blanked } from './elision.js';
import { extensionOf, languageOf } from './index.js';
import { parse, type Span } from './parser.js';

/** One version of one file. */
export class Source {
  readonly path: string;
  readonly text: string;
  /** Set by `parse`, unless the language is unknown or the text nests too deeply. */
  root?: Code;
  comments: Span[] = [];
  errors: Span[] = [];
  /** What `parse` passes over. */
  elided: readonly Span[] = [];
  #starts?: number[];
  #parsing?: Promise<void>;

  constructor(path: string, text: string) {
    this.path = path;
    this.text = text;
  }

  /** `twin` is the same file in another comparison, whose tree is taken over if it was made of the same text. */
  parse(twin?: Source): Promise<void> {
    this.#parsing ??= this.#read(twin);
    return this.#parsing;
  }

  async #read(twin?: Source): Promise<void> {
    const places = ({ elided }: Source): string => elided.map(({ start, end }) => `${start}-${end}`).join();
    if (twin?.root && twin.text === this.text && places(twin) === places(this)) {
      [this.root, this.comments, this.errors] = [twin.root, twin.comments, twin.errors];
      return;
    }
    const language = languageOf(this.path);
    const grammar = language?.grammars[extensionOf(this.path)];
    if (!language || !grammar) return;
    const text = blanked(language.prepare?.(this.text) ?? this.text, this.elided);
    const parsed = await parse(grammar, text);
    if (!parsed) return;
    this.root = new Lowering(text, language.shapes).code(parsed.root);
    this.comments = parsed.comments;
    this.errors = parsed.errors;
  }

  lineOf({ start }: Pick<Span, 'start'>): number {
    if (!this.#starts) {
      this.#starts = [0];
      for (let at = this.text.indexOf('\n'); at >= 0; at = this.text.indexOf('\n', at + 1)) this.#starts.push(at + 1);
    }
    let [low, high] = [0, this.#starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.#starts[middle] ?? 0) <= start) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** The line on which a span starts, trimmed and of a length fit to show. */
  excerpt({ start }: Pick<Span, 'start'>): string {
    const from = Math.max(
      this.#starts?.[this.lineOf({ start }) - 1] ?? this.text.lastIndexOf('\n', start - 1) + 1,
      start - 160,
    );
    return (this.text.slice(from, start + 240).split('\n')[0] ?? '').trim();
  }
}
