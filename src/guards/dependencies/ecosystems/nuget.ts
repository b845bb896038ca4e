import { at, findAll, stringsOf } from '../../toolchain/formats/data.js';
import { parseXml } from '../../toolchain/formats/parse.js';
import { type Ecosystem, registryAt } from '../ecosystem.js';

export const nuget: Ecosystem = {
  manifests: /(\.(cs|fs|vb)proj|(^|\/)(Directory\.\w+\.(props|targets)|packages\.config|nuget\.config))$/i,
  async read(text) {
    const data = await parseXml(text);
    const references = ['PackageReference', 'GlobalPackageReference', 'package'].flatMap((tag) => findAll(data, tag));
    const names = stringsOf(references.map((reference) => at(reference, 'Include') ?? at(reference, 'id')));
    const feeds = stringsOf(findAll(at(data, 'packageSources'), 'value')).filter((feed) => feed.includes('://'));
    return {
      dependencies: [
        ...names.flatMap((list) => list.match(/[^;\s]+/g) ?? []).map((name) => ({ name })),
        ...feeds.map(registryAt),
      ],
    };
  },
  canonical: (name) => name.toLowerCase(),
};
