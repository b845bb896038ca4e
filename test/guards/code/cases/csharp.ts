import { casesOf } from './project.js';

const TESTS = `public class ClockTests {
  [Fact]
  public async Task Rounds() {
    Assert.Equal(15, Clock.Round(13));
    Assert.Equal(0.25, Clock.Hours(15), 3);
    await Assert.ThrowsAsync<FormatException>(() => Clock.Load("x"));
  }

  [Theory]
  [InlineData(61, "1:01")]
  [InlineData(600, "10:00")]
  public void Formats(int minutes, string text) {
    Assert.That(Clock.Format(minutes), Is.EqualTo(text));
  }
}
`;

export const CSHARP = casesOf(
  'C#',
  {
    'App.Tests/ClockTests.cs': TESTS,
    'App/Clock.cs':
      'public class Clock {\n  public static int Round(int m) { return m / 15; }\n  public string Zone() => zone;\n}\n',
  },
  [['=> zone', '=> zone.Trim()']],
  [
    ['test-skipped', 'skip argument', ['[Fact]', '[Fact(Skip = "later")]']],
    ['test-undiscovered', 'class hidden', ['public class ClockTests', 'internal class ClockTests']],
    ['test-rows-dropped', 'row skipped', ['"1:01")', '"1:01", Skip = "later")']],
    ['assertion-loosened', 'fewer digits', ['(15), 3)', '(15), 1)']],
    ['assertion-loosened', 'not null', ['Is.EqualTo(text)', 'Is.Not.Null']],
    ['assertion-loosened', 'range', ['Equal(15, Clock.Round(13))', 'InRange(Clock.Round(13), 0, 15)']],
    ['assertion-disarmed', 'not awaited', ['await ', '']],
    ['suppression-added', 'pragma', ['public class Clock {', '#pragma warning disable CS8618\npublic class Clock {']],
    [
      'stub-added',
      'throws',
      ['public static', 'public int Days() => throw new NotImplementedException();\npublic static'],
    ],
  ],
  [
    ['', 'fluent', ['Assert.Equal(15, Clock.Round(13))', 'Clock.Round(13).Should().Be(15)']],
    ['', 'more digits', ['(15), 3)', '(15), 5)']],
    [
      '',
      'classic model',
      ['Assert.That(Clock.Format(minutes), Is.EqualTo(text))', 'Assert.AreEqual(text, Clock.Format(minutes))'],
    ],
  ],
);
