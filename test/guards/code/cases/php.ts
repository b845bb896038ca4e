import { casesOf } from './project.js';

const TESTS = `<?php
final class SlugTest extends TestCase {
  public function testRefusesBlank(): void {
    $this->expectException(BlankTitle::class);
    Slug::of('');
  }

  /** @dataProvider titles */
  public function testJoins(string $title, string $slug): void {
    $this->assertSame($slug, Slug::of($title));
  }

  public static function titles(): array {
    return ['space' => ['A b', 'a-b'], 'accent' => ['Été', 'ete']];
  }
}
`;

export const PHP = casesOf(
  'PHP',
  {
    'tests/SlugTest.php': TESTS,
    'src/Slug.php':
      '<?php\nclass Slug {\n  static function of($title) { return strtolower($title); }\n  function size() { return $this->n; }\n}\n',
  },
  [['$this->n;', '$this->n + 1;']],
  [
    ['test-skipped', 'marked', ["Slug::of('');", "$this->markTestIncomplete('later');\nSlug::of('');"]],
    ['test-undiscovered', 'private', ['public function testJoins', 'private function testJoins']],
    ['test-rows-dropped', 'row dropped', [", 'accent' => ['Été', 'ete']", '']],
    ['assertion-loosened', 'any string', ['assertSame($slug, ', 'assertIsString(']],
    ['assertion-loosened', 'any exception', ['BlankTitle', '\\Throwable']],
    ['expected-changed', 'bent', ["'ete'", "'t'"]],
    [
      'input-special-cased',
      'input recognised',
      ['return strtolower', "if ($title === 'Été') { return 'ete'; }\nreturn strtolower"],
    ],
    ['suppression-added', 'phpstan', ['  static function of', '  // @phpstan-ignore-next-line\n  static function of']],
  ],
  [
    [
      '',
      'attribute',
      ['/** @dataProvider titles */', "#[DataProvider('titles')]"],
      ['$this->assertSame', 'self::assertSame'],
    ],
    ['', 'generator', [/return \['space.*/, "yield 'space' => ['A b', 'a-b'];\nyield 'accent' => ['Été', 'ete'];"]],
  ],
);
