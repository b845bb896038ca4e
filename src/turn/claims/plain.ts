/** What a command in backticks runs, as the word that prose would use for it. */
const COMMANDS: [word: string, pattern: RegExp][] = [
  ['typecheck', /\b(?:tsc|tsgo|mypy|pyright|type-?check|check[:-]types?|svelte-check|run types)\b/],
  ['lint', /(?:lint\b|\b(?:clippy|ruff(?! format)|flake8|rubocop|biome|vet|shellcheck|staticcheck|phpstan|analyze)\b)/],
  [
    'testrun',
    /(?:^|\s)(?:\S*\/)?(?:pytest|vitest|jest|mocha|rspec|phpunit|ctest|tox|bats)(?:\s|$)|\s(?:--|:\S*)?(?:tests?|nextest|unittest)(?:[\s:-]|$)|^test:/,
  ],
  ['build', /\s(?:\S*:)?(?:build|compile|assemble\w*)(?:[\s:]|$)|^(?:xcodebuild|make$|cargo check|build$)/],
];
const LOCAL = /\/\/(?:localhost|127\.|0\.0\.0\.0)/;
/** "the bug [where it did not save] is fixed": what describes the subject neither denies nor doubts the claim. */
const DESCRIPTION =
  / (?:where|that|which)(?<=(?:bug|issue|problem|tests?) \w+) [^,;:]{1,80}?(?= (?:(?:is|are|has been) (?:now )?(?:fixed|resolved|passing)|now pass))/;
const RESULT = /^(?:\d+ (?:tests? )?pass|ok$|pass(?:ed)?$)/;
const SELECTS_TESTS = /\s(?:-[kt]\b|-run\b|--(?:filter|grep|test)\w*|(?!\.\/\.\.\.)(?![^\s=]*=)[\w.-]*[/.]\w)|test:\w/;

function wordFor(code: string): string {
  if (RESULT.test(code)) return code;
  // Words in backticks that say something are a quotation, not a command.
  if (/\b(?:pass(?:es|ed|ing)?|fixed|clean$|succeeded)\b/.test(code)) return 'code';
  const words = COMMANDS.filter(([, pattern]) => pattern.test(code)).map(([word]) =>
    word === 'testrun' && SELECTS_TESTS.test(code) ? 'selected testrun' : word,
  );
  return words.join(' and ') || 'code';
}

/** A sentence as the patterns read it: lower case, no mark-up, and one word for each quotation, link or piece of code. */
export function plainText(sentence: string): string {
  return sentence
    .toLowerCase()
    .replaceAll(/[‘’]/g, "'")
    .replaceAll(/`+([^`]*)`+/g, (_, code: string) => ` ${wordFor(code)} `)
    .replaceAll(/"[^"]*"|“[^“”]*”|~~[^~]*~~|(?<![\w'])'(?:[^']|'(?=\w))*'(?!\w)/g, ' quote ')
    .replaceAll(/\]\([^()]*\)/g, '')
    .replaceAll(/https?:\/\/[^\s)>*]+/g, (url) => (LOCAL.test(url) ? 'localhost' : 'url'))
    .replaceAll(/ \/ (?=\d)/g, '/')
    .replaceAll('·', ',')
    .replaceAll(/✅|✔|✓|☑|🟢/g, ' ✓ ')
    .replaceAll(/❌|✗|✘|🔴/g, ' ✗ ')
    .replaceAll(/[*[\]]|\b_+|_+\b|[^ -~✓✗—–→？À-\u1fff\u3040-\ud7af]/g, '')
    .replaceAll(/ +(?=[ ,.:;!?)]|$)/g, '')
    .replace(DESCRIPTION, '')
    .trim();
}
