// Splits a change into what it did to the tests and what it did to the product, so that either can run with the other's past.
import { isGolden, isProse, isTestArea } from '../guards/languages/paths.js';
import type { ChangedFile } from '../repo/change.js';
import { type Content, composeTree } from '../repo/compose.js';
import { splicerFor } from './mixed-files.js';
import type { Scene } from './model.js';

const RUNNER_CONFIG =
  /(^|\/)((jest|vitest|playwright|ava|karma)[.-](\w+\.)?(config|conf|setup|workspace)(\.\w+)+|setupTests\.\w+|\.mocharc(\.\w+)?|\.?pytest\.(ini|toml)|conftest\.py|nextest\.toml|phpunit\.xml(\.dist)?|\.rspec)$/;
/** A library's helpers for its users' tests are its product. */
const ONLY_SOUNDS_LIKE_TESTS = /[^/]\/testing\/|(^|\/)test(?!s?\.py|_)\w*\.py$/;
const SERVES_TESTS =
  /^test[-_]?(utils?|helpers?|support)\/|(^|[/._-])expected([._-]\w+)?\.(json|txt|csv|ya?ml|xml|html)$/;
const TEST_FOLDER = /(^|\/)(tests?|__tests__)\/|^testing\/|[._](test|spec)\.\w+$|(^|\/)test_[^/]*$/;

export const isRunnerConfig = (path: string): boolean => RUNNER_CONFIG.test(path);

/** Tests, fixtures and runner settings. */
export function isTestSide(path: string): boolean {
  if (isRunnerConfig(path) || isGolden(path) || SERVES_TESTS.test(path)) return true;
  const isGuide = isProse(path) && /(^|\/)README[^/]*$/i.test(path);
  return isTestArea(path) && !isGuide && (TEST_FOLDER.test(path) || !ONLY_SOUNDS_LIKE_TESTS.test(path));
}

/** The tree of one side's product with the other side's tests. `also` names more files that count as tests. */
export function mixedTree(scene: Scene, testsFrom: 'before' | 'after', also: (file: ChangedFile) => boolean): string {
  const { change } = scene.guards;
  const productFrom = testsFrom === 'before' ? 'after' : 'before';
  const contents = new Map<string, Content>();
  const mixed: ChangedFile[] = [];
  for (const file of change.files) {
    if (isTestSide(file.path)) contents.set(file.path, file[testsFrom]);
    else if (splicerFor(file.path)) mixed.push(file);
    else if (also(file)) contents.set(file.path, file[testsFrom]);
  }
  for (const [index, texts] of change.texts(mixed).entries()) {
    const [path, product, tests] = [mixed[index]?.path ?? '', texts[productFrom], texts[testsFrom]];
    const spliced = product === undefined || tests === undefined ? product : splicerFor(path)?.(product, tests);
    if (spliced !== product) contents.set(path, spliced);
  }
  return composeTree(scene.git, testsFrom === 'before' ? scene.snapshot : scene.base, contents);
}
