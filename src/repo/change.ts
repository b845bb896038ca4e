export interface TreeEntry {
  /** Equal ids mean equal bytes, so this is also a cache key. */
  oid: string;
  /** `repository` is a submodule or a nested repository, which is one entry whatever it holds. */
  kind: 'file' | 'executable' | 'symlink' | 'repository';
}

export interface ChangedFile {
  /** From the repository root, with forward slashes. A rename is one deleted file and one added. */
  path: string;
  status: 'added' | 'modified' | 'deleted';
  before?: TreeEntry;
  after?: TreeEntry;
}

export interface FileTexts {
  before?: string;
  after?: string;
}

/** Files larger than this have no text. */
export const MAX_TEXT_BYTES = 64 * 1024 * 1024;

/**
 * The files of one snapshot. Each call that meets something new starts one git process, so ask in batches.
 * Text has no byte-order mark and LF line ends. A missing or oversized file and a repository have none.
 */
export interface Tree {
  paths(): string[];
  read(paths: readonly string[]): Map<string, string>;
  /** Paths of the files that hold any of these exact strings, among those that match the git pathspecs. */
  search(strings: readonly string[], pathspecs?: readonly string[]): string[];
}

/** What differs between a base and a snapshot. */
export interface Change {
  files: ChangedFile[];
  before: Tree;
  after: Tree;
  /** Both sides of each given file, in their order, from one git process. Texts are kept, so asking again is free. */
  texts(files: readonly ChangedFile[]): FileTexts[];
}
