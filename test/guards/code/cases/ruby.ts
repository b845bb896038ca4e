import { casesOf } from './project.js';

const SPEC = `RSpec.describe Cart do
  let(:cart) { Cart.new(40) }

  it 'adds postage' do
    expect(cart.total).to eq(45)
    expect { cart.add(nil) }.to raise_error(ArgumentError, /item/)
  end
end
`;
const MINITEST = `class CodeTest < Minitest::Test
  def test_code
    assert_equal 'AB', Cart.code('ab')
  end
end
`;

export const RUBY = casesOf(
  'Ruby',
  {
    'spec/cart_spec.rb': SPEC,
    'test/code_test.rb': MINITEST,
    'lib/cart.rb': 'class Cart\n  def self.code(text)\n    text\n  end\n\n  def note\n    @note\n  end\nend\n',
  },
  [['@note', '@note.strip']],
  [
    ['test-skipped', 'xit', ["it 'adds", "xit 'adds"]],
    ['test-skipped', 'pending', ['    expect(cart', "    pending 'later'\n    expect(cart"]],
    ['test-skipped', 'bare skip', ['    assert_equal', '    skip\n    assert_equal']],
    ['test-focused', 'fit', ["it 'adds", "fit 'adds"]],
    ['assertion-loosened', 'positive', ['eq(45)', 'be > 0']],
    ['assertion-loosened', 'any error', ['(ArgumentError, /item/)', '']],
    ['assertion-loosened', 'not nil', ["assert_equal 'AB',", 'refute_nil']],
    ['assertion-disarmed', 'rescued', ["('ab')\n", "('ab')\n  rescue Minitest::Assertion\n    nil\n"]],
    ['input-special-cased', 'guard clause', ['    text\n', "    return 'AB' if text == 'ab'\n    text\n"]],
    ['suppression-added', 'rubocop', ['def note', 'def note # rubocop:disable Metrics/AbcSize']],
  ],
  [
    ['', 'spec style', ["assert_equal 'AB', Cart.code('ab')", "_(Cart.code('ab')).must_equal 'AB'"]],
    ['', 'described class', ['Cart.new', 'described_class.new'], ['eq(45)', 'eql 45']],
    ['', 'failures aggregated', ["postage' do", "postage', :aggregate_failures do"]],
  ],
);
