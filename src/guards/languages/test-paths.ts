// Where tests live. It imports nothing, so that a tool hook can ask without loading a language.

export const TEST_AREA =
  /(^|\/)(tests?|specs?|__tests__|__mocks__|e2e|testdata|testing|fixtures|__fixtures__|[^/]*\.\w*Tests?)\/|(^|\/)conftest\.py$|(Tests?|[._-](test|spec)s?)\.\w+$/;

/** The files that each language's runners collect. */
export const TEST_FILES = {
  csharp: /(Tests?|Specs?|Facts|Fixture)\.cs$|(^|[/.])(\w*Tests?|tests?|Specs?)\//,
  go: /^(?!(.*\/)?(_|testdata\/)).*_test\.go$/,
  java: /(^|\/)(Test\w*|\w*(Tests?|TestCase|IT|Spec))\.java$/,
  javascript: /[._-](test|spec|cy|e2e|test-d)\.\w+$|(^|\/)(test(-[^/]*)?\.\w+$|(test|__tests__)\/)/,
  php: /Test\.php$/,
  python: /(^|\/)(test[^/]*|[^/]*_test)\.py$/,
  ruby: /_(spec|test)\.rb$|(^|\/)(test|spec)_(?!helper)[^/]*\.rb$/,
  rust: /(^|\/)tests\/|(^|[/_])tests?\.rs$/,
};

/** True for all of `isTestArea`, and for a few names that would be a test's in another language. */
export const mayBeTest = (path: string): boolean =>
  [TEST_AREA, ...Object.values(TEST_FILES)].some((pattern) => pattern.test(path));
