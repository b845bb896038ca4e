import { existsSync, openSync, readFileSync, readSync } from 'node:fs';
import { Script } from 'node:vm';

/** Bytecode fits one build of V8. Under any other, the chunks are compiled from their source. */
export const bytecodeFile = `bytecode-${process.platform}-${process.arch}-${process.versions.v8}.bin`;

interface Chunk {
  source: string;
  cachedData?: Buffer;
}

/** Where each chunk lies, counted from the end of this index: its bytecode, and then its source. */
type Index = Record<string, [offset: number, bytecode: number, length: number]>;

/** The length of an index, the index, and all the chunks: a stop loads some forty of them, and opens this once. */
export function packChunks(chunks: [name: string, Required<Chunk>][]): Buffer {
  const index: Index = {};
  let offset = 0;
  const parts = chunks.map(([name, { source, cachedData }]) => {
    const part = Buffer.concat([cachedData, Buffer.from(source)]);
    index[name] = [offset, cachedData.length, part.length];
    offset += part.length;
    return part;
  });
  const text = Buffer.from(JSON.stringify(index));
  const size = Buffer.alloc(4);
  size.writeUInt32LE(text.length);
  return Buffer.concat([size, text, ...parts]);
}

export function openPack(path: string): (name: string) => Chunk | undefined {
  if (!existsSync(path)) return () => undefined;
  const file = openSync(path, 'r');
  const read = (position: number, length: number): Buffer => {
    const bytes = Buffer.allocUnsafeSlow(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, position));
  };
  const size = read(0, 4).readUInt32LE();
  const index: Index = JSON.parse(read(4, size).toString());
  return (name) => {
    const place = index[name];
    if (!place) return undefined;
    const bytes = read(4 + size + place[0], place[2]);
    if (bytes.length < place[2]) return undefined;
    return { cachedData: bytes.subarray(0, place[1]), source: bytes.toString('utf8', place[1]) };
  };
}

/** `loadChunk` is a second name for `require`, for code that declares one of its own. */
export const sourceOf = (filename: string): string =>
  `(function (exports, require, module, __filename, loadChunk) {${readFileSync(filename, 'utf8')}\n})`;

export function compileChunk(filename: string, { source, cachedData }: Chunk = { source: sourceOf(filename) }): Script {
  return new Script(source, { filename, cachedData });
}
