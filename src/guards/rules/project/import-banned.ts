import { clip } from '../../../system/text.js';
import type { Rule, Sighting } from '../../rule.js';
import { lineAt } from '../../toolchain/formats/lines.js';
import { isForeign, nameOf } from '../../toolchain/paths.js';

export const importBanned: Rule = {
  id: 'import-banned',
  level: 'block',
  summary: 'A file newly imports a package that the contract bans',
  async find({ change, policy }) {
    const { banned } = policy.dependencies;
    if (banned.length === 0) return [];
    const { canImport, importsOf } = await import('../../dependencies/imports.js');
    const files = change.files.filter(({ path }) => canImport(path) && !isForeign(path));
    const texts = change.texts(files);
    const deleted = new Map(
      files.flatMap(({ path, after }, index) => (after ? [] : [[nameOf(path), texts[index]?.before]])),
    );
    const renamed = new Set(deleted.values());
    const sightings: Sighting[] = [];
    for (const [index, { path }] of files.entries()) {
      // A file that only moved brings its imports along.
      const { before = deleted.get(nameOf(path)) ?? '', after = '' } = texts[index] ?? {};
      const imports = await importsOf(banned, path, after);
      if (imports.size === 0 || renamed.has(after)) continue;
      const known = await importsOf(banned, path, before);
      for (const [name, [one]] of imports) {
        if (!one || known.has(name)) continue;
        const line = lineAt(after, one.offset);
        const message = `This imports ${name}, which the contract bans. Use what the project already has.`;
        sightings.push({
          path,
          line,
          after: clip(after.split('\n')[line - 1]?.trim() ?? '', 200),
          message,
          identity: one.module,
        });
      }
    }
    return sightings;
  },
};
