import { stripVTControlCharacters } from 'node:util';
import type { StreamName } from '../system/process.js';
import { decodeText } from '../system/text.js';

/** How much is kept of the start of a stream, and again of its end. */
const KEPT_BYTES = 4 * 1024 * 1024;

const asText = (bytes: Buffer): string => stripVTControlCharacters(decodeText(bytes));

export type Output = Record<StreamName, Capture>;

/** One output stream in bounded memory. The `sought` texts are looked for in all of it. */
export class Capture {
  readonly #head: Buffer[] = [];
  #tail: Buffer[] = [];
  #headBytes = 0;
  #tailBytes = 0;
  #droppedBytes = 0;
  readonly #unseen: Set<string>;
  readonly #overlap: number;
  #recent: Buffer = Buffer.alloc(0);
  #text: string | undefined;

  constructor(sought: readonly string[] = []) {
    this.#unseen = new Set(sought);
    this.#overlap = Math.max(512, ...sought.map((text) => Buffer.byteLength(text)));
  }

  add(chunk: Buffer): void {
    const joined = Buffer.concat([this.#recent, this.#unseen.size > 0 ? chunk : chunk.subarray(-this.#overlap)]);
    for (const text of this.#unseen) if (joined.includes(text)) this.#unseen.delete(text);
    this.#recent = joined.subarray(-this.#overlap);

    if (this.#headBytes < KEPT_BYTES) {
      this.#head.push(chunk);
      this.#headBytes += chunk.length;
      return;
    }
    this.#tail.push(chunk);
    this.#tailBytes += chunk.length;
    if (this.#tailBytes <= 2 * KEPT_BYTES) return;
    let first = 0;
    for (; this.#tailBytes > KEPT_BYTES; first++) {
      const size = this.#tail[first]?.length ?? 0;
      this.#tailBytes -= size;
      this.#droppedBytes += size;
    }
    this.#tail = this.#tail.slice(first);
  }

  get truncated(): boolean {
    return this.#droppedBytes > 0;
  }

  get bytes(): number {
    return this.#headBytes + this.#droppedBytes + this.#tailBytes;
  }

  /** The end of the stream as it came, of at most a mebibyte. */
  last(bytes: number): Buffer {
    return Buffer.concat(this.truncated ? this.#tail : [...this.#head, ...this.#tail]).subarray(-bytes);
  }

  /** The last few lines so far. */
  get recent(): string {
    return asText(this.#recent);
  }

  /** What was kept, without colours. Read it only after the stream has ended. */
  get text(): string {
    this.#text ??= this.truncated ? this.#bothEnds() : asText(Buffer.concat([...this.#head, ...this.#tail]));
    return this.#text;
  }

  contains(sought: string): boolean {
    return !this.#unseen.has(sought) || this.text.includes(sought);
  }

  /** The lines at the cut are dropped whole, since half a secret would escape masking. */
  #bothEnds(): string {
    const head = Buffer.concat(this.#head);
    const tail = Buffer.concat(this.#tail);
    const start = asText(head.subarray(0, head.lastIndexOf('\n') + 1));
    const end = asText(tail.subarray(tail.includes('\n') ? tail.indexOf('\n') + 1 : 8192));
    return `${start}[${Math.ceil(this.#droppedBytes / 2 ** 20)} MiB of output left out]\n${end}`;
  }
}
