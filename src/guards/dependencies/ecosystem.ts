export interface Dependency {
  /** What is really installed: a registry name, or the address that `fromAddress` gives. */
  name: string;
  /** The name that the manifest uses, where that is another one. */
  declaredAs?: string;
  /** A place that packages are taken from, rather than a package. */
  registry?: boolean;
}

export interface Manifest {
  dependencies: Dependency[];
  /** The package that the manifest defines. Its siblings in the repository may depend on it freely. */
  own?: string;
}

export interface Ecosystem {
  manifests: RegExp;
  /** Throws when the text is malformed. */
  read(text: string, path: string): Promise<Manifest> | Manifest;
  /** The spelling under which the registry takes two names for one. */
  canonical(name: string): string;
}

/** One spelling for a repository or an archive: no scheme, credentials or revision. */
export function tidyAddress(address: string): string {
  return address
    .trim()
    .replace(/^(?:[a-z]+\+)?[a-z]+:\/\/(?:[^@/]*@)?/i, '')
    .replace(/^git@([^:/]+):/, '$1/')
    .replace(/[#?].*/, '')
    .replace(/\.git@.*|(?<!\/)@[^/]*$/, '')
    .replace(/(\.git)?\/?$/, '');
}

export function fromAddress(address: string, declaredAs?: string): Dependency {
  return { name: tidyAddress(address), declaredAs };
}

export function registryAt(address: string): Dependency {
  return { name: tidyAddress(address), registry: true };
}
