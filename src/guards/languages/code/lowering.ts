import type { Syntax } from '../parser.js';
import { type Code, type Kind, make, NOTHING } from './code.js';

export type Shape = (node: Syntax, to: Lowering) => Code;
/** By node type; a key may list several, separated by spaces. */
export type Shapes = Record<string, Shape>;

export function shapeTable(...tables: Shapes[]): Map<string, Shape> {
  const entries = tables.flatMap((table) => Object.entries(table));
  return new Map(entries.flatMap(([types, shape]) => types.split(' ').map((type) => [type, shape] as const)));
}

export const child = (node: Syntax | undefined, fieldOrType: string): Syntax | undefined =>
  node?.children.find(({ field }) => field === fieldOrType) ?? node?.children.find(({ type }) => type === fieldOrType);

export const children = (node: Syntax | undefined, fieldOrType: string): Syntax[] =>
  node?.children.filter(({ field, type }) => field === fieldOrType || type === fieldOrType) ?? [];

/** Turns the syntax of one file into `Code`. */
export class Lowering {
  /** The field names of the record types declared so far. */
  readonly fields = new Map<string, string[]>();
  readonly #source: string;
  readonly #shapes: Map<string, Shape>;

  constructor(source: string, shapes: Map<string, Shape>) {
    this.#source = source;
    this.#shapes = shapes;
  }

  text(node: Syntax | undefined): string {
    return node ? this.#source.slice(node.start, node.end) : '';
  }

  code(node: Syntax | undefined): Code {
    if (!node) return NOTHING;
    const shape = this.#shapes.get(node.type);
    if (shape) return shape(node, this);
    if (node.children.length === 0) return make('other', node, this.text(node));
    return make('other', node, node.tokens.join(' '), this.all(node.children));
  }

  all(nodes: readonly Syntax[] = []): Code[] {
    return nodes.map((node) => this.code(node)).filter((code) => code !== NOTHING);
  }

  /** The child with this field name or, failing that, this type. */
  get(node: Syntax, fieldOrType: string): Code {
    return this.code(child(node, fieldOrType));
  }

  /** The children of that child. */
  inside(node: Syntax, fieldOrType: string): Code[] {
    return this.all(child(node, fieldOrType)?.children);
  }

  gather(kind: Kind, at: Syntax, nodes: readonly Syntax[] | undefined): Code {
    return make(kind, at, '', this.all(nodes));
  }
}
