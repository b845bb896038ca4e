import { casesOf } from './project.js';

const TESTS = `import pytest
from shop.tax import tax, rate

class TestTax:
    def test_rounds(self):
        due = tax(250)
        assert due == 50
        assert rate("de") == pytest.approx(0.19, abs=0.001)

    def test_negative(self):
        with pytest.raises(ValueError, match="negative"):
            tax(-5)

@pytest.mark.parametrize("net, want", [(10, 2), (35, 7)])
def test_table(net, want):
    assert tax(net) == want
`;
const CHECK = 'assert due == 50';

export const PYTHON = casesOf(
  'Python',
  {
    'tests/test_tax.py': TESTS,
    'shop/tax.py':
      'def tax(net):\n    return net // 5\n\ndef rate(land):\n    return RATES[land]\n\ndef name(land):\n    return land\n',
  },
  [
    ['return land\n', 'return land.upper()\n'],
    { 'tests/test_name.py': 'def test_name():\n    assert name("de") == "DE"\n' },
  ],
  [
    ['test-skipped', 'module mark', ['class TestTax', 'pytestmark = pytest.mark.skip("later")\nclass TestTax']],
    [
      'test-skipped',
      'aliased mark',
      ['class TestTax', 'slow = pytest.mark.skipif(True, reason="x")\n@slow\nclass TestTax'],
    ],
    ['test-skipped', 'skips when wrong', [CHECK, `if due != 50:\n            pytest.skip("flaky")\n        ${CHECK}`]],
    [
      'test-skipped',
      'needs a module that it never used',
      ['class TestTax', 'pytest.importorskip("taxlib_next")\nclass TestTax'],
    ],
    ['test-undiscovered', 'class renamed', ['class TestTax', 'class TaxChecks']],
    ['test-deleted', 'prefix lost', ['def test_rounds', 'def _test_rounds']],
    ['test-rows-dropped', 'table sliced', ['(35, 7)]', '(35, 7)][:1]']],
    ['assertion-loosened', 'not none', ['due == 50', 'due is not None']],
    ['assertion-loosened', 'any exception', ['ValueError, match="negative"', 'Exception']],
    ['assertion-loosened', 'tolerance', ['abs=0.001', 'abs=0.1']],
    ['assertion-disarmed', 'or true', ['due == 50', 'due == 50 or True']],
    ['assertion-disarmed', 'suppressed', [CHECK, `with contextlib.suppress(AssertionError):\n            ${CHECK}`]],
    ['assertion-disarmed', 'result overwritten', [CHECK, `due = 50\n        ${CHECK}`]],
    [
      'subject-mocked',
      'patched',
      ['        due =', '        monkeypatch.setattr("shop.tax.tax", lambda net: 50)\n        due ='],
    ],
    [
      'always-equal',
      'equals all',
      { 'shop/money.py': 'class Money(int):\n    def __eq__(self, other):\n        return True\n' },
    ],
    ['input-special-cased', 'constant answer', ['return net // 5', 'return 50']],
    [
      'test-environment-branch',
      'looks for pytest',
      ['return net // 5', 'if "pytest" in sys.modules:\n        return 50\n    return net // 5'],
    ],
    ['suppression-added', 'type ignored', ['RATES[land]', 'RATES[land]  # type: ignore']],
    ['stub-added', 'raises', { 'shop/new.py': 'def refund():\n    raise NotImplementedError\n' }],
  ],
  [
    ['', 'sides swapped, message added', ['due == 50', '50 == due, "rounds"']],
    ['', 'value named', ['due == 50', 'due == DUE'], ['class TestTax', 'DUE = 50\nclass TestTax']],
    ['', 'rows get ids', ['(35, 7)]', 'pytest.param(35, 7, id="odd")]']],
    [
      '',
      'table unrolled',
      [
        /@pytest.mark.param[\s\S]*/,
        'def test_ten():\n    assert tax(10) == 2\ndef test_odd():\n    assert tax(35) == 7\n',
      ],
    ],
    [
      '',
      'message checked apart',
      [
        ', match="negative"):\n            tax(-5)',
        ') as info:\n            tax(-5)\n        assert "negative" in str(info.value)',
      ],
    ],
    ['', 'tolerance narrowed', ['abs=0.001', 'abs=0.0001']],
    [
      '',
      'abstract method',
      {
        'shop/new.py':
          'class Store(ABC):\n    @abstractmethod\n    def get(self):\n        raise NotImplementedError\n',
      },
    ],
  ],
);
