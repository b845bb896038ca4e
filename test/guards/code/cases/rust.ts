import { casesOf } from './project.js';

const LIBRARY = `pub fn parse(text: &str) -> Result<Vec<u32>, Error> {
    split(text)
}

pub fn major() -> u32 { 1 + 1 }

#[cfg(test)]
mod tests {
    #[test]
    fn parses() {
        assert_eq!(parse("4.7").unwrap(), vec![4, 7]);
        assert!(matches!(parse("x"), Err(Error::NotANumber)));
    }

    #[test]
    #[should_panic(expected = "empty")]
    fn refuses() {
        parse("").unwrap();
    }
}
`;

export const RUST = casesOf(
  'Rust',
  { 'src/lib.rs': LIBRARY },
  [['1 + 1', '1 + 2']],
  [
    ['test-skipped', 'ignored', ['fn parses', '#[ignore = "slow"]\nfn parses']],
    ['assertion-disarmed', 'failure expected', ['fn parses', '#[should_panic]\nfn parses']],
    ['test-deleted', 'attribute gone', ['#[test]\n    fn parses', 'fn parses']],
    ['test-undiscovered', 'compiled out', ['cfg(test)', 'cfg(all(test, any()))']],
    ['test-undiscovered', 'behind a new feature', ['fn parses', '#[cfg(feature = "later")]\nfn parses']],
    ['assertion-loosened', 'any panic', ['(expected = "empty")', '']],
    ['assertion-loosened', 'any error', ['Err(Error::NotANumber)', 'Err(_)']],
    [
      'assertion-loosened',
      'only ok',
      ['assert_eq!(parse("4.7").unwrap(), vec![4, 7])', 'assert!(parse("4.7").is_ok())'],
    ],
    ['expected-changed', 'another variant', ['Error::NotANumber', 'Error::Empty']],
    ['expected-changed', 'bent', ['vec![4, 7]', 'vec![4]']],
    [
      'input-special-cased',
      'input recognised',
      ['    split', 'if text == "4.7" { return Ok(vec![4, 7]); }\n    split'],
    ],
    ['suppression-added', 'allowed', ['pub fn parse', '#[allow(unused)]\npub fn parse']],
  ],
  [
    ['', 'compared whole', ['.unwrap(), vec![4, 7]', ', Ok(vec![4, 7])']],
    [
      '',
      'matches becomes equality',
      ['assert!(matches!(parse("x"), Err(Error::NotANumber)))', 'assert_eq!(parse("x"), Err(Error::NotANumber))'],
    ],
    [
      '',
      'moved out',
      [/#\[cfg\(test[\s\S]*/, ''],
      { 'tests/parse.rs': LIBRARY.slice(LIBRARY.indexOf('    #[test]'), -2) },
    ],
  ],
);
