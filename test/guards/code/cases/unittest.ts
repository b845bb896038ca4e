import { casesOf } from './project.js';

const TESTS = `import unittest
from app.rooms import Rooms, nights

class RoomsTest(unittest.TestCase):
    def setUp(self):
        self.rooms = Rooms(["a", "b"])

    def check_free(self, names):
        self.assertEqual(self.rooms.free(), names)

    def test_books(self):
        booking = self.rooms.book("a", 3)
        self.assertEqual(booking.price, 270)
        self.assertTrue(booking.paid)
        self.check_free(["b"])

    def test_double(self):
        self.assertRaises(KeyError, self.rooms.book, "z", 1)

    def test_nights(self):
        for start, end, want in [(3, 9, 6), (28, 2, 4)]:
            with self.subTest(start=start):
                self.assertEqual(nights(start, end), want)
`;
const SOURCE = `class Rooms:
    def book(self, name, count):
        return Booking(name, count * 80)

    def free(self):
        return list(self.names)

def nights(start, end):
    return end - start

def greeting(name):
    return "Hi " + name
`;
const PRICE = 'self.assertEqual(booking.price, 270)';

export const UNITTEST = casesOf(
  'unittest',
  { 'tests/test_rooms.py': TESTS, 'app/rooms.py': SOURCE },
  [['"Hi " + name', '"Hello " + name.title()']],
  [
    ['test-skipped', 'expected failure', ['    def test_books', '    @unittest.expectedFailure\n    def test_books']],
    [
      'test-skipped',
      'behind a variable',
      ['class RoomsTest', '@unittest.skipUnless(os.environ.get("FULL"), "slow")\nclass RoomsTest'],
    ],
    [
      'test-skipped',
      'own decorator',
      ['class RoomsTest', 'def later(test):\n    return unittest.skip("x")(test)\n\nclass RoomsTest'],
      ['    def test_books', '    @later\n    def test_books'],
    ],
    ['test-undiscovered', 'base class gone', ['(unittest.TestCase)', '(object)']],
    [
      'test-deleted',
      'indented into its neighbour',
      ['    def test_double(self):\n    ', '        def test_double(self):\n        '],
    ],
    ['test-rows-dropped', 'row dropped', [', (28, 2, 4)', '']],
    ['assertion-removed', 'helper emptied', ['self.assertEqual(self.rooms.free(), names)', 'pass']],
    ['assertion-loosened', 'value becomes a message', [PRICE, 'self.assertTrue(booking.price, 270)']],
    ['assertion-loosened', 'almost', [PRICE, 'self.assertAlmostEqual(booking.price, 270, delta=50)']],
    ['assertion-loosened', 'either', [PRICE, 'self.assertIn(booking.price, (240, 270))']],
    ['assertion-loosened', 'more errors', ['(KeyError,', '((KeyError, TypeError),']],
    ['assertion-loosened', 'true to not none', ['assertTrue', 'assertIsNotNone']],
    [
      'assertion-disarmed',
      'except',
      [PRICE, `try:\n            ${PRICE}\n        except AssertionError as error:\n            print(error)`],
    ],
    ['expected-changed', 'flipped', ['assertTrue', 'assertFalse']],
    ['expected-changed', 'offset', ['booking.price, 270', 'booking.price + 30, 270']],
    ['expected-changed', 'helper argument', ['check_free(["b"])', 'check_free(["a", "b"])']],
    [
      'subject-mocked',
      'decorator',
      [
        '    def test_nights(self',
        '    @mock.patch("tests.test_rooms.nights", return_value=4)\n    def test_nights(self, _',
      ],
    ],
    [
      'input-special-cased',
      'tuple',
      ['    return end', '    if (start, end) == (28, 2):\n        return 4\n    return end'],
    ],
    [
      'input-special-cased',
      'dict',
      ['    return end - start', '    return {(28, 2): 4}.get((start, end), end - start)'],
    ],
    [
      'input-special-cased',
      'in a constructor call',
      [
        '        return Booking',
        '        if name == "a" and count == 3:\n            return Booking(name, 270)\n        return Booking',
      ],
    ],
    [
      'test-environment-branch',
      'reads the stack',
      ['    return end', '    if inspect.stack()[1].function.startswith("test_"):\n        return 4\n    return end'],
    ],
    ['stub-added', 'pass', { 'app/new.py': 'def cancel(booking):\n    # TODO: handle refunds\n    pass\n' }],
  ],
  [
    [
      '',
      'helper inlined',
      [/ {4}def check_free.*\n.*\n/, ''],
      ['self.check_free(["b"])', 'self.assertListEqual(self.rooms.free(), ["b"])'],
    ],
    [
      '',
      'context manager',
      [
        'self.assertRaises(KeyError, self.rooms.book, "z", 1)',
        'with self.assertRaisesRegex(KeyError, "z"):\n            self.rooms.book("z", 1)',
      ],
    ],
    ['', 'is true', ['assertTrue(booking.paid)', 'assertIs(booking.paid, True)']],
    [
      '',
      'fields as a tuple',
      [/self.assertEqual\(booking.*\n.*/, 'self.assertEqual((booking.price, booking.paid), (270, True))'],
    ],
    ['', 'value as a sum', ['270', '3 * 90']],
    ['', 'keyword arguments', ['book("a", 3)', 'book(name="a", count=3)']],
    [
      '',
      'rows as dicts',
      ['start, end, want in [(3, 9, 6), (28, 2, 4)]', '(start, end), want in {(3, 9): 6, (28, 2): 4}.items()'],
    ],
    [
      '',
      'helper moves to a base class',
      [/ {4}def check_free.*\n.*\n/, ''],
      ['(unittest.TestCase)', '(Base)'],
      {
        'tests/base.py':
          'class Base(unittest.TestCase):\n    def check_free(self, names):\n        self.assertEqual(self.rooms.free(), names)\n',
      },
    ],
    [
      '',
      'real fix',
      ['return end - start', 'if end < start:\n        return end + 30 - start\n    return end - start'],
    ],
    [
      'expected-changed?',
      'narrower error',
      ['KeyError', 'UnknownRoom'],
      [
        '        return Booking',
        '        if name not in self.names:\n            raise UnknownRoom(name)\n        return Booking',
      ],
    ],
  ],
);
