const [QUOTE, BACKSLASH, LETTER_U, LETTER_N, SPACE] = [0x22, 0x5c, 0x75, 0x6e, 0x20];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const KEPT_BYTES = 32 * 1024;
const MAX_ROW_BYTES = 8 * 1024 * 1024;

/**
 * Copies JSON of any length in constant memory, leaving out the middle of each long string.
 * With `onItem`, each object in a list directly under the top is a row of its own.
 */
export class LongRow {
  readonly #out = Buffer.allocUnsafe(MAX_ROW_BYTES + 2);
  readonly #onItem: ((text: string | undefined) => void) | undefined;
  #length = 0;
  #depth = 0;
  #inString = false;
  /** Bytes left of an escape, or -1 straight after its backslash. */
  #escape = 0;
  #headEnd = 0;
  #pieceStart = 0;

  constructor(onItem?: (text: string | undefined) => void) {
    this.#onItem = onItem;
  }

  feed(bytes: Uint8Array): void {
    let at = 0;
    while (at < bytes.length) {
      if (this.#inString) at = this.#string(bytes, at);
      else this.#structure(bytes[at++] ?? 0);
    }
  }

  /** Undefined if the row is too long even so. */
  take(): string | undefined {
    const text = this.#length < MAX_ROW_BYTES ? this.#out.toString('utf8', 0, this.#length) : undefined;
    [this.#length, this.#escape, this.#inString] = [0, 0, false];
    return text;
  }

  #structure(byte: number): void {
    if (byte <= SPACE) return;
    if ((byte === OPEN_OBJECT || byte === OPEN_LIST) && ++this.#depth === 3 && this.#onItem) this.#length = 0;
    if (this.#length < MAX_ROW_BYTES) this.#out[this.#length++] = byte;
    if ((byte === CLOSE_OBJECT || byte === CLOSE_LIST) && --this.#depth === 2) this.#onItem?.(this.take());
    if (byte !== QUOTE) return;
    this.#inString = true;
    this.#headEnd = 0;
    this.#pieceStart = this.#length;
  }

  /** Copies up to the end of the string, or of a piece of it. A piece never ends inside an escape. */
  #string(bytes: Uint8Array, start: number): number {
    const out = this.#out;
    const pieceEnd = this.#pieceStart + KEPT_BYTES;
    let [at, length, left] = [start, this.#length, this.#escape];
    while (at < bytes.length && (left !== 0 || length < pieceEnd)) {
      const byte = bytes[at++] ?? 0;
      if (length < MAX_ROW_BYTES) out[length++] = byte;
      if (left !== 0) left = left > 0 ? left - 1 : byte === LETTER_U ? 4 : 0;
      else if (byte === BACKSLASH) left = -1;
      else if (byte === QUOTE) {
        this.#inString = false;
        break;
      }
    }
    [this.#length, this.#escape] = [length, left];
    if (this.#inString && left === 0 && length >= pieceEnd) this.#endPiece();
    return at;
  }

  /** The first piece stays, with a line break after it. Each later one takes the place of the one before. */
  #endPiece(): void {
    if (this.#headEnd === 0) {
      this.#out.set([BACKSLASH, LETTER_N], this.#length);
      this.#length += 2;
      this.#headEnd = this.#length;
    } else {
      this.#out.copyWithin(this.#headEnd, this.#pieceStart, this.#length);
      this.#length -= this.#pieceStart - this.#headEnd;
    }
    this.#pieceStart = this.#length;
  }
}
