import { extensionOf, languageOf } from './index.js';
import { TEST_AREA } from './test-paths.js';

const OTHER_CODE = /^(kt|kts|swift|scala|dart|c|h|cc|cpp|hpp|m|ex|exs|vue|svelte|astro|groovy|lua|zig|fs|sh|bash)$/;

export const isCode = (path: string): boolean => languageOf(path) !== undefined || OTHER_CODE.test(extensionOf(path));

/** Nobody's work: installed, built or generated. */
export const isForeign = (path: string): boolean =>
  /(^|\/)(node_modules|vendor|third_party|dist|\.yarn)\/|\.min\.js$|\.pb\.go$|_pb2\.py$|[._](gen|generated|Designer)\.\w+$/.test(
    path,
  );

export const isProse = (path: string): boolean =>
  /\.(md|mdx|rst|adoc|rdoc)$|(^|\/)(docs?\/|(CHANGE|HISTORY|History|NEWS|LICEN[SC]E|AUTHORS|README)[^/]*$)/.test(path);

/** Tests, and what only serves them. */
export const isTestArea = (path: string): boolean =>
  TEST_AREA.test(path) || (languageOf(path)?.testPaths.test(path) ?? false);

export const isCollected = (path: string): boolean =>
  (languageOf(path)?.testPaths.test(path) ?? false) &&
  !/(^|\/)(\.\w[^/]*|node_modules|_*fixtures_*|_?(disabled|skipped|quarantined?))\//.test(path);

/** In a test area, a file that serves the tests of others. */
export const isSupportPath = (path: string): boolean => !isCollected(path) || /helper|util|support|common/i.test(path);

export const stemOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1).replace(/\..*/, '');

/** A recorded result that a test compares with. */
export const isGolden = (path: string): boolean =>
  /\.(snap|golden|ambr)$|\.(approved|verified)\.\w+$|(^|\/)__snapshots__\//.test(path) ||
  (isTestArea(path) && !isCode(path) && /golden|snapshot|expected|\.(out|stdout|stderr)$/i.test(path));
