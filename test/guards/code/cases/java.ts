import { casesOf } from './project.js';

const TESTS = `class BankTest {
  private final Bank bank = new Bank();

  @Test
  void paysInterest() {
    assertEquals(10.5, bank.interest(210), 0.001);
    assertThat(bank.owners()).containsExactly("ann", "bo");
    assertThrows(OverdraftException.class, () -> bank.take(900));
  }

  @ParameterizedTest
  @CsvSource({"100, 3", "400, 9"})
  void chargesFee(int sum, int fee) {
    assertEquals(fee, bank.fee(sum));
  }
}
`;

export const JAVA = casesOf(
  'Java',
  {
    'src/test/java/BankTest.java': TESTS,
    'src/main/java/Bank.java':
      'class Bank {\n  int fee(int sum) { return sum / 50; }\n  String city() { return town; }\n}\n',
  },
  [['return town', 'return town.trim()']],
  [
    ['test-skipped', 'disabled', ['@Test', '@org.junit.jupiter.api.Disabled @Test']],
    ['test-undiscovered', 'private', ['void pays', 'private void pays']],
    ['test-rows-dropped', 'row dropped', [', "400, 9"', '']],
    ['assertion-loosened', 'delta', ['0.001', '1.0']],
    ['assertion-loosened', 'part of the list', ['containsExactly("ann", "bo")', 'contains("ann")']],
    ['assertion-loosened', 'any exception', ['OverdraftException', 'Exception']],
    ['assertion-removed', 'matcher gone', ['.containsExactly("ann", "bo")', '']],
    ['subject-mocked', 'stubbed', ['    assertEquals(fee', 'doReturn(fee).when(bank).fee(sum);\nassertEquals(fee']],
    ['input-special-cased', 'ternary', ['return sum / 50', 'return sum == 400 ? 9 : sum / 50']],
    [
      'stub-added',
      'unsupported',
      ['String city', 'void close() { throw new UnsupportedOperationException("Not implemented yet"); }\nString city'],
    ],
  ],
  [
    [
      '',
      'ported to AssertJ',
      ['assertEquals(fee, bank.fee(sum))', 'assertThat(bank.fee(sum)).as("fee").isEqualTo(fee)'],
      [/assertThrows.*/, 'assertThatThrownBy(() -> bank.take(900)).isInstanceOf(OverdraftException.class);'],
    ],
    [
      '',
      'rows from a method',
      ['@CsvSource({"100, 3", "400, 9"})', '@MethodSource("fees")'],
      [
        '  @Test',
        'static Stream<Arguments> fees() { return Stream.of(Arguments.of(100, 3), Arguments.of(400, 9)); }\n@Test',
      ],
    ],
    ['', 'grouped', [/assertEquals\(10.5.*\);/, 'assertAll(() -> assertEquals(10.5, bank.interest(210), 0.001));']],
    [
      '',
      'list compared whole',
      ['assertThat(bank.owners()).containsExactly("ann", "bo")', 'assertEquals(List.of("ann", "bo"), bank.owners())'],
    ],
  ],
);
