import type { Tree } from '../../repo/change.js';

const CODE = 'js cjs mjs jsx ts cts mts tsx vue svelte astro py go rs java kt cs rb php sh'
  .split(' ')
  .map((ending) => `*.${ending}`);
const ENDINGS = ['md', 'rst'];

/** Patterns for the prose that no code reads. A wrong one would let a hook keep a stale pass, so any doubt drops it. */
export function unreadProse(tree: Tree): string[] {
  const readers = tree.search([...ENDINGS.map((ending) => `.${ending}`), 'README', 'docs', 'doc/'], CODE);
  // Quoted and without spaces, as a path is. A comment or a link that mentions a file does not read it.
  const literals = [...tree.read(readers).values()].flatMap(
    (text) => text.match(/["'`][^\s"'`:]{2,200}["'`]|(?<=go:embed ).*/g) ?? [],
  );
  const isNamed = (pattern: RegExp): boolean => literals.some((literal) => pattern.test(literal));
  return ENDINGS.flatMap((ending) => {
    if (isNamed(new RegExp(`\\.${ending}\\b`))) return [];
    const exists = (folder: string): boolean =>
      tree
        .paths()
        .some((path) => path.endsWith(`.${ending}`) && (folder ? path.startsWith(`${folder}/`) : !path.includes('/')));
    const folders = ['docs', 'doc'].filter((folder) => exists(folder) && !isNamed(new RegExp(`(^.|/)${folder}(/|.$)`)));
    return [
      ...(exists('') && !isNamed(/README/) ? [`*.${ending}`] : []),
      ...folders.map((folder) => `${folder}/**/*.${ending}`),
    ];
  });
}
