import fc from 'fast-check';
import { expect, test } from 'vitest';
import { declaredIn } from '../../src/proofs/declared.js';
import { splicerFor } from '../../src/proofs/mixed-files.js';
import { isTestSide } from '../../src/proofs/sides.js';

test.each([
  [
    'a.test.js',
    "import x from 'x';\ndescribe('a', () => {\n  beforeEach(() => {\n    go();\n  });\n  it('b', () => {\n    for (;;) x();\n  });\n  it.skip('c', f);\n});\n",
    ['b'],
  ],
  ['a.test.js', "if (on) {\n  test('a', f);\n}\n", undefined],
  ['a.test.js', "describe('a', () => {\n  shared(x);\n  it('b', f);\n});\n", undefined],
  ['a.test.js', 'test(name, f);\n', undefined],
  ['a.test.js', "test.each(rows)('a', f);\n", undefined],
  ['test_a.py', 'import m\nN = 1\nclass TestA:\n    def test_a(self):\n        if m:\n            pass\n', ['test_a']],
  ['test_a.py', 'class TestA(Base):\n    def test_a(self):\n        pass\n', undefined],
  ['test_a.py', '@needs_db\ndef test_a():\n    pass\n', undefined],
  ['a_test.go', 'func TestMain(m *M) {}\nfunc TestA(t *T) {}\n', ['TestA']],
  ['a_test.go', 'func TestA(t *T) { t.Run(n, f) }\n', undefined],
  ['a.rs', '#[test]\nfn a() {}\n', undefined],
])('what %s declares: %j', (path, text, titles) => expect(declaredIn(path, text)).toEqual(titles));

test.each([
  ['tests/data/a.json', true],
  ['jest.config.js', true],
  ['testing/test_a.py', true],
  ['src/flask/testing.py', false],
  ['numpy/testing/utils.py', false],
  ['src/contest.js', false],
])('%s is on the side of the tests: %s', (path, side) => expect(isTestSide(path)).toBe(side));

const FILES = {
  'lib.rs': (product, tests) =>
    `pub fn ${product}() {\n}\n\n#[cfg(test)]\nmod tests {\n    fn ${tests}() {\n    }\n}\n\nfn last_${product}() {}\n`,
  'pyproject.toml': (product, tests) =>
    `[project]\nname = "${product}"\n[tool.pytest.ini_options]\naddopts = [\n  "${tests}",\n]\n[tool.ruff]\nsrc = "${product}"\n`,
  'package.json': (product, tests) =>
    JSON.stringify({ main: product, scripts: { build: product, test: tests }, jest: { tests } }),
};

test.each(Object.keys(FILES))("a spliced %s has one version's product and the other's tests", (path) => {
  const word = fc.stringMatching(/^[a-z]{1,8}$/);
  fc.assert(
    fc.property(word, word, (one, other) => {
      const [newer, older] = [FILES[path](`pn_${one}`, `tn_${one}`), FILES[path](`po_${other}`, `to_${other}`)];
      const spliced = splicerFor(path)(newer, older);
      const words = (text: string) => text.match(/[pt][no]_[a-z]+/g).sort();
      expect(words(spliced)).toEqual(words(FILES[path](`pn_${one}`, `to_${other}`)));
      expect(splicerFor(path)(newer, newer)).toBe(newer);
    }),
    { seed: 1, numRuns: 30 },
  );
});
