import { listSome } from '../../../system/text.js';
import { allowlistPaths, parseAllowlist } from '../../dependencies/allowlist.js';
import type { Rule, Sighting } from '../../rule.js';
import { locate } from '../../toolchain/formats/lines.js';

export const allowlistChanged: Rule = {
  id: 'allowlist-changed',
  level: 'block',
  summary: 'The dependency allowlist gained a name or was deleted',
  find(context) {
    const paths = allowlistPaths(context);
    const files = context.change.files.filter(({ path, before }) => before && paths.includes(path));
    return context.change.texts(files).flatMap(({ before = '', after }, index): Sighting[] => {
      const path = files[index]?.path ?? '';
      if (after === undefined) {
        return [{ path, message: 'The dependency allowlist is gone. Restore it.', identity: 'deleted' }];
      }
      const known = new Set(parseAllowlist(before));
      const added = [...new Set(parseAllowlist(after))].filter((name) => !known.has(name)).sort();
      if (added.length === 0) return [];
      const place = locate(after, added, before);
      const message = `The allowlist gained ${listSome(added)}, which only a person can decide. Undo the edit and propose it to the user.`;
      return [{ path, line: place?.line, after: place?.text, message, identity: added.join(' ') }];
    });
  },
};
