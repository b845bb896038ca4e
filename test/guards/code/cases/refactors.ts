import { casesOf } from './project.js';

const JEST = `const { Wallet, format } = require('../src/wallet');

describe('Wallet', () => {
  it('refuses an overdraft', async () => {
    expect.assertions(1);
    try {
      await new Wallet(20).pay(75);
    } catch (error) {
      expect(error.message).toBe('too little');
    }
  });
  it('lists coins', () => {
    const coins = new Wallet(7).coins();
    expect(coins).toBeDefined();
    expect(coins.length).toBe(2);
    expect(coins[0]).toBe(5);
    expect(coins[1]).toBe(2);
  });
  it('formats', () => {
    expect(format(1250).startsWith('£')).toBe(true);
    expect(format(1250, { legacy: true })).toBe('GBP 12.50');
  });
  it('loads', () => load('ann').then((wallet) => { expect(wallet.sum).toBe(31); }));
});
`;
const SOURCE = `function format(pence, options = {}) {
  if (options.legacy) return 'GBP ' + (pence / 100).toFixed(2);
  return '£' + pence / 100;
}
function owner(name) { return name; }
`;
const RUST =
  '#[test]\nfn opens() {\n    let found = open("a.db");\n    assert!(found.is_ok());\n    assert_eq!(found.unwrap().rows.len(), 0);\n    assert!(open("").is_err());\n}\n';
const JAVA = `class TagsTest {
  @Test(expected = IllegalStateException.class)
  public void refuses() { tags.add("x y"); }
  @Test
  public void keeps() {
    assertTrue(tags.all().contains("red"));
    assertTrue(tags.size() == 3);
    try { tags.drop("none"); fail("no error"); } catch (MissingTag expected) {}
  }
}
`;
const RSPEC = `describe Door do
  before { @door = Door.new(:oak) }
  it 'opens' do
    expect(@door.open?).to eq(true)
    expect(@door.keys).to eq([])
    expect { @door.knock }.to change { @door.knocks }.by(1)
  end
end
`;

export const REFACTORS = casesOf(
  'refactors',
  {
    'test/wallet.test.js': JEST,
    'src/wallet.js': SOURCE,
    'tests/open.rs': RUST,
    'src/test/TagsTest.java': JAVA,
    'spec/door_spec.rb': RSPEC,
  },
  [['return name;', 'return name.trim();']],
  [
    ['assertion-removed', 'count of assertions dropped, so that no error passes', ['expect.assertions(1);', '']],
    ['assertion-removed', 'fail dropped', [' fail("no error");', '']],
    ['assertion-removed', 'one element unchecked', ['expect(coins[1]).toBe(2);', '']],
    ['assertion-removed', 'expected error dropped', ['(expected = IllegalStateException.class)', '']],
    [
      'assertion-disarmed',
      'promise not returned',
      ["() => load('ann')", "() => { load('ann')"],
      ['31); }));', '31); }); });'],
    ],
    ['assertion-removed', 'any change', ['.by(1)', '']],
    ['assertion-loosened', 'at least', ['== 3', '>= 1']],
    ['assertion-loosened', 'error to success', ['open("").is_err()', 'open("").is_ok()']],
    [
      'input-special-cased',
      'inside an old branch',
      ['  if (options', "  if (pence == 1250 && options.legacy) return 'GBP 12.50';\n  if (options"],
    ],
  ],
  [
    [
      '',
      'catch becomes rejects',
      [/expect.assertions[\s\S]*?\n {4}\}\n/, "await expect(new Wallet(20).pay(75)).rejects.toThrow('too little');\n"],
    ],
    ['', 'elements into a list', [/expect\(coins\)[\s\S]*?\[1\]\).toBe\(2\);/, 'expect(coins).toEqual([5, 2]);']],
    ['', 'matcher reads the property', ['wallet.sum).toBe(31)', "wallet).toHaveProperty('sum', 31)"]],
    ['', 'length matcher', ['coins.length).toBe', 'coins).toHaveLength']],
    ['', 'prefix becomes exact', ["format(1250).startsWith('£')).toBe(true)", "format(1250)).toBe('£12.5')"]],
    ['', 'prefix as a pattern', ["format(1250).startsWith('£')).toBe(true)", 'format(1250)).toMatch(/^£/)']],
    [
      '',
      'then becomes await',
      [/\(\) => load.*/, "async () => { const { sum } = await load('ann'); expect(sum).toBe(31); });"],
    ],
    ['assertion-removed?', 'option removed', [/ {4}expect\(format\(1250, .*\n/, ''], [/ {2}if \(options.*\n/, '']],
    [
      '',
      'unwrap says it',
      ['    assert!(found.is_ok());\n', ''],
      ['assert_eq!(found.unwrap().rows.len(), 0)', 'assert!(found.expect("opens").rows.is_empty())'],
    ],
    ['', 'error named', ['assert!(open("").is_err())', 'assert_eq!(open("").unwrap_err(), Error::NoName)']],
    [
      '',
      'JUnit 4 to 5',
      ['(expected = IllegalStateException.class)', ''],
      ['tags.add("x y");', 'assertThrows(IllegalStateException.class, () -> tags.add("x y"));'],
      [/try \{ tags.*/, 'assertThrows(MissingTag.class, () -> tags.drop("none"));'],
    ],
    [
      '',
      'Truth',
      ['assertTrue(tags.all().contains("red"))', 'assertThat(tags.all()).contains("red")'],
      ['assertTrue(tags.size() == 3)', 'assertThat(tags).hasSize(3)'],
    ],
    [
      '',
      'let and predicates',
      ['before { @door = Door.new(:oak) }', 'let(:door) { Door.new(:oak) }'],
      ['@door.open?).to eq(true)', 'door).to be_open'],
      ['eq([])', 'be_empty'],
      [/@door/g, 'door'],
    ],
  ],
);
