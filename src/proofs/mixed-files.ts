// Files that are part product and part test. Each splicer gives one version's product with another's tests.
import { nameOf } from '../guards/toolchain/paths.js';

type Splice = (product: string, tests: string) => string;

const TEST_SCRIPT = /test|spec|e2e/i;
const RUNNER_KEYS = ['jest', 'mocha', 'ava', 'vitest', 'tap'];

function manifestOf(text: string): Record<string, unknown> & { scripts?: Record<string, unknown> } {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}

const splicePackage: Splice = (product, tests) => {
  const [manifest, other] = [manifestOf(product), manifestOf(tests)];
  const kept = Object.entries(manifest.scripts ?? {}).filter(
    ([name]) => !TEST_SCRIPT.test(name) || !(name in (other.scripts ?? {}) || /^(pre|post)/.test(name)),
  );
  const scripts = { ...other.scripts, ...Object.fromEntries(kept) };
  const laid = { scripts, ...Object.fromEntries(RUNNER_KEYS.map((key) => [key, other[key]])) };
  const canonical = (key: string, value: unknown): string =>
    JSON.stringify(key === 'scripts' ? Object.entries(value ?? {}).sort() : value);
  const isSame = Object.entries(laid).every(([key, value]) => canonical(key, value) === canonical(key, manifest[key]));
  return isSame ? product : `${JSON.stringify({ ...manifest, ...laid }, null, 2)}\n`;
};

/** Swaps the parts that match, and puts them at the end. */
const spliceParts =
  (part: RegExp): Splice =>
  (product, tests) => {
    const [own, others] = [product, tests].map((text) =>
      (text.match(part) ?? []).map((each) => each.trim()).join('\n'),
    );
    return own === others ? product : `${product.replaceAll(part, '')}\n${others}\n`;
  };

const PYTEST_SECTION = /^\[(?:tool[.:])?pytest\b.*(?:\n(?!\[[\w[]).*)*/gm;
/** A module or function at the margin, down to the brace that closes it there. */
const RUST_TESTS =
  /^#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b).*?\]\s*(?:#\[.*\]\s*)*(?:.*[;}] *$|.*\n(?:(?:[^}\n].*)?\n)*\}.*)/gm;

export function splicerFor(path: string): Splice | undefined {
  const name = nameOf(path);
  if (name === 'package.json') return splicePackage;
  if (/^(pyproject\.toml|setup\.cfg|tox\.ini)$/.test(name)) return spliceParts(PYTEST_SECTION);
  return name.endsWith('.rs') ? spliceParts(RUST_TESTS) : undefined;
}
