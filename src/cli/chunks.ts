import { existsSync, openSync, readFileSync, readSync } from 'node:fs';
import { Script } from 'node:vm';

/** Bytecode fits one build of V8. Under any other, the chunks are compiled from their source. */
export const bytecodeFile = `bytecode-${process.platform}-${process.arch}-${process.versions.v8}.bin`;

/** Where each chunk's bytecode lies, counted from the end of this index. */
type Index = Record<string, [offset: number, length: number]>;

/** The length of an index, the index, and all the bytecode: a stop loads some forty chunks, and opens this once. */
export function packBytecode(chunks: [name: string, bytecode: Buffer][]): Buffer {
  const index: Index = {};
  let offset = 0;
  for (const [name, { length }] of chunks) {
    index[name] = [offset, length];
    offset += length;
  }
  const text = Buffer.from(JSON.stringify(index));
  const size = Buffer.alloc(4);
  size.writeUInt32LE(text.length);
  return Buffer.concat([size, text, ...chunks.map(([, bytecode]) => bytecode)]);
}

export function openBytecode(path: string): (name: string) => Buffer | undefined {
  if (!existsSync(path)) return () => undefined;
  const file = openSync(path, 'r');
  const read = (position: number, length: number): Buffer => {
    const bytes = Buffer.allocUnsafeSlow(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, position));
  };
  const size = read(0, 4).readUInt32LE();
  const index: Index = JSON.parse(read(4, size).toString());
  return (name) => index[name] && read(4 + size + index[name][0], index[name][1]);
}

/** `loadChunk` is a second name for `require`, for code that declares one of its own. */
export function compileChunk(filename: string, cachedData?: Buffer): Script {
  const source = `(function (exports, require, module, __filename, loadChunk) {${readFileSync(filename, 'utf8')}\n})`;
  return new Script(source, { filename, cachedData });
}
