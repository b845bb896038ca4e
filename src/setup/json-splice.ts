import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { DonewhenError } from '../system/errors.js';
import { DEEPEST_NESTING, tooDeepAt } from '../system/nesting.js';

type Path = (string | number)[];

/** JSON with comments, edited by splices so that every other byte stays as its owner wrote it. */
export class JsonText {
  text: string;
  readonly #file: string;

  constructor(text: string, file: string) {
    this.text = text.trim() === '' ? '{}\n' : text;
    this.#file = file;
    const deep = tooDeepAt(text);
    if (deep !== undefined) this.#fail(deep, `nested deeper than ${DEEPEST_NESTING} levels`);
    this.expect([], 'object');
  }

  node(path: Path): Node | undefined {
    const errors: ParseError[] = [];
    const root = parseTree(this.text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
    const [error] = errors;
    if (error) this.#fail(error.offset, `not valid JSON (${printParseErrorCode(error.error)})`);
    return path.reduce((node: Node | undefined, key) => node && this.#child(node, key), root);
  }

  /** The node at a path, which must be absent or of this type. */
  expect(path: Path, type: Node['type']): Node | undefined {
    const node = this.node(path);
    if (node && node.type !== type)
      this.#fail(node.offset, `${path.length > 0 ? `"${path.at(-1)}"` : 'the file'} must be a JSON ${type}`);
    return node;
  }

  /** Gives a key a value if it has none, making the objects on the way. */
  ensure(path: string[], value: unknown): void {
    const parent = path.slice(0, -1);
    if (parent.length > 0) this.ensure(parent, {});
    const object = this.expect(parent, 'object');
    if (object && !this.node(path)) this.#insert(object, `${JSON.stringify(path.at(-1))}: `, value);
  }

  append(path: string[], value: unknown): void {
    this.ensure(path, []);
    const array = this.expect(path, 'array');
    if (array) this.#insert(array, '', value);
  }

  /** Removes an item or a property with its comma, and keeps the comments around it. */
  remove(path: Path): void {
    const value = this.node(path);
    const node = value?.parent?.type === 'property' ? value.parent : value;
    const siblings = node?.parent?.children;
    if (!node || !siblings) return;
    const end = node.offset + node.length;
    const previous = siblings[siblings.indexOf(node) - 1];
    const comma = this.#commaAfter(node) ?? (previous && this.#commaAfter(previous));
    // A line break after a comment has to stay, unless another follows.
    const ownLine =
      /^[ \t,]*\r?\n/.test(this.text.slice(end)) ||
      !/\/\/.*\s*$/.test(
        this.text.slice(previous ? previous.offset + previous.length : node.parent?.offset, node.offset),
      );
    const start = ownLine ? this.text.slice(0, node.offset).trimEnd().length : node.offset;
    const cuts = [[start, end], ...(comma === undefined ? [] : [[comma, comma + 1]])].sort(
      ([one = 0], [other = 0]) => other - one,
    );
    for (const [from = 0, to = 0] of cuts) this.#splice(from, to, '');
  }

  /** Removes an object or array that holds nothing, not even a comment. */
  removeIfEmpty(path: Path): void {
    const node = this.node(path);
    if (node && /^[[{]\s*[\]}]$/.test(this.text.slice(node.offset, node.offset + node.length))) this.remove(path);
  }

  /** Clients read the last of two equal keys and would never see an edit to the first. */
  #child(node: Node, key: string | number): Node | undefined {
    const [, twin] =
      node.type === 'object' ? (node.children ?? []).filter((pair) => pair.children?.[0]?.value === key) : [];
    if (twin) this.#fail(twin.offset, `"${key}" is given twice`);
    return findNodeAtLocation(node, [key]);
  }

  #commaAfter({ offset, length }: Node): number | undefined {
    const gap = /(?:\s|\/\/[^\n]*|\/\*[\s\S]*?\*\/)*/y;
    gap.lastIndex = offset + length;
    gap.test(this.text);
    return this.text[gap.lastIndex] === ',' ? gap.lastIndex : undefined;
  }

  #insert(container: Node, label: string, value: unknown): void {
    const newline = this.text.includes('\r\n') ? '\r\n' : '\n';
    const step = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? '  ';
    const outer = /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', container.offset) + 1))?.[0] ?? '';
    const close = container.offset + container.length - 1;
    const at = this.text.slice(0, close).trimEnd().length;
    const last = container.children?.at(-1);
    const hasComma = last && this.#commaAfter(last) !== undefined;
    const item = `\n${label}${JSON.stringify(value, null, step)}${hasComma ? ',' : ''}`.replaceAll(
      '\n',
      newline + outer + step,
    );
    this.#splice(at, at, item + (last || this.text.slice(at, close).includes('\n') ? '' : newline + outer));
    if (last && !hasComma) this.#splice(last.offset + last.length, last.offset + last.length, ',');
  }

  #splice(from: number, to: number, text: string): void {
    this.text = this.text.slice(0, from) + text + this.text.slice(to);
  }

  #fail(offset: number, cause: string): never {
    const line = this.text.slice(0, offset).split('\n').length;
    throw new DonewhenError([
      { file: this.#file, line, message: `${cause}. Nothing was changed: mend it and try again.` },
    ]);
  }
}
