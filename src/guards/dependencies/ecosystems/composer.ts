import { at, entriesOf, findAll, isRecord, listOf, stringsOf, textAt, valuesOf } from '../../toolchain/formats/data.js';
import { parseJson } from '../../toolchain/formats/parse.js';
import { type Ecosystem, fromAddress } from '../ecosystem.js';

export const composer: Ecosystem = {
  manifests: /(^|\/)composer\.json$/,
  async read(text) {
    const data = await parseJson(text);
    // A name without a vendor is PHP itself or one of its extensions.
    const required = ['require', 'require-dev']
      .flatMap((section) => entriesOf(at(data, section)))
      .flatMap(([name]) => (name.includes('/') ? [{ name }] : []));
    const declared = at(data, 'repositories');
    const repositories = (isRecord(declared) ? valuesOf(declared) : listOf(declared)).filter(
      (repository) => at(repository, 'type') !== 'path',
    );
    // A repository outranks the default registry for every package that it offers.
    const addresses = stringsOf(findAll(repositories, 'url')).map((url) => fromAddress(url));
    return { own: textAt(data, 'name'), dependencies: [...required, ...addresses] };
  },
  canonical: (name) => name.toLowerCase(),
};
