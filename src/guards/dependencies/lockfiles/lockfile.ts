export interface LockedPackage {
  name: string;
  version: string;
  /** Where it is downloaded from. Absent where the format leaves the default registry unnamed. */
  address?: string;
  /** `kind digest`. Digests can be compared only within a kind: one algorithm, or one file of the release. */
  digests: string[];
}

export interface LockFormat {
  files: RegExp;
  /** Throws when the text is malformed. */
  read(text: string): Promise<LockedPackage[]> | LockedPackage[];
}

export function digest(kind: string, value: string | undefined): string[] {
  return value ? [`${kind} ${value}`] : [];
}

/** Digests that begin with their algorithm: `sha512-…`, `sha256:…` or `sha256=…`. */
export function labelledDigests(text = ''): string[] {
  return [...text.matchAll(/\b(sha\d+|md5)[-:=]([^\s"',}]+)/g)].map(([, kind, value]) => `${kind} ${value}`);
}
