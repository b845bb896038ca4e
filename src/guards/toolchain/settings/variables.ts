import type { Change, ChangedFile } from '../../../repo/change.js';
import type { PlacedWeakening } from '../weakening.js';

const SCRIPTS = /(\.(ba)?sh|Makefile|[jJ]ustfile|^\.git(hub|lab).*\.ya?ml)$/;
const FLOOR =
  /^[ \t]*(?:export |readonly )?(\w*(?:cov|threshold|fail_under)\w*|min(?:imum)?)[ \t]*[:?]?[=:][ \t]*["']?(?:\$\{\w+:-)?([\d.]+)/gim;

function floorsIn(text = ''): Map<string, number> {
  const matches = /cover/i.test(text) ? [...text.matchAll(FLOOR)] : [];
  return new Map(matches.map(([, name = '', value]) => [name, Number(value)]));
}

/** Coverage floors that a script keeps in a variable and compares by itself, as Go projects do. */
export function loweredVariables(change: Change, candidates: readonly ChangedFile[]): PlacedWeakening[] {
  const files = candidates.filter(({ path }) => SCRIPTS.test(path));
  return change.texts(files).flatMap(({ before, after }, index) => {
    const earlier = floorsIn(before);
    return [...floorsIn(after)]
      .filter(([name, value]) => value < (earlier.get(name) ?? 0))
      .map(([name, value]) => ({
        path: files[index]?.path ?? '',
        concern: 'coverage',
        level: 'block',
        what: `${name} is ${value} instead of ${earlier.get(name)}`,
        needles: [name],
      }));
  });
}
