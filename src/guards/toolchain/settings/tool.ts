import type { Option } from './option.js';

export type CheckKind = 'test' | 'coverage' | 'types' | 'lint' | 'format' | 'build' | 'check';

export interface ConfigFile {
  name: RegExp;
  /** In a shared file, the start of the keys that are this tool's, as `normalKey` spells them. */
  section?: RegExp;
}

export interface Tool {
  id: string;
  kind: CheckKind;
  /** The words that start it. */
  command?: RegExp;
  configs?: ConfigFile[];
  /** A config in a folder above supplies what one here leaves out. */
  cascades?: boolean;
  /** Words by which a manifest or a script shows that it is in use, where its id is not one. */
  mentions?: string[];
  /** The files that it can work on. */
  reads?: RegExp;
  options: Option[];
  /** The option that arguments without a flag belong to. */
  operands?: string;
  /** Variables that stand for options. */
  env?: Record<string, string>;
  /** Spells out, as flags, what its arguments say in another way. */
  rewrite?(args: readonly string[]): string[];
  /** Rewrites one of its path patterns as a glob. */
  toGlob?(pattern: string): string;
}
