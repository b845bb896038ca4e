import { casesOf } from './project.js';

const TESTS = `package text

func TestWidth(t *testing.T) {
	got, err := Width("héllo")
	if err != nil {
		t.Fatal(err)
	}
	if got != 5 {
		t.Errorf("got %d", got)
	}
}

func TestPad(t *testing.T) {
	cases := []struct{ in, want string }{
		{"a", "a__"},
		{"abc", "abc"},
	}
	for _, c := range cases {
		t.Run(c.in, func(t *testing.T) {
			assert.Equal(t, c.want, Pad(c.in))
		})
	}
}
`;

export const GO = casesOf(
  'Go',
  {
    'text_test.go': TESTS,
    'text.go':
      'package text\n\nfunc Width(s string) (int, error) {\n\treturn len(s), nil\n}\n\nfunc Trim(s string) string {\n\treturn s\n}\n',
  },
  [['return s\n', 'return strings.TrimSpace(s)\n']],
  [
    ['test-skipped', 'skipped', ['\tgot, err', '\tt.Skip("later")\n\tgot, err']],
    ['test-skipped', 'one row skipped', ['\t\t\tassert', 'if c.in == "a" { t.SkipNow() }\nassert']],
    ['test-deleted', 'lower case', ['func TestWidth', 'func testWidth']],
    ['test-rows-dropped', 'row dropped', ['{"a", "a__"},', '']],
    ['assertion-disarmed', 'row passed over', ['\t\tt.Run', 'if c.in == "a" { continue }\nt.Run']],
    ['assertion-removed', 'only logged', ['t.Errorf', 't.Logf']],
    ['assertion-loosened', 'bound', ['got != 5', 'got < 5']],
    ['assertion-loosened', 'not empty', ['Equal(t, c.want, ', 'NotEmpty(t, ']],
    ['assertion-loosened', 'second value allowed', ['got != 5', 'got != 5 && got != 6']],
    [
      'input-special-cased',
      'switch on the input',
      ['\treturn len', 'switch s {\ncase "héllo":\nreturn 5, nil\n}\n\treturn len'],
    ],
    ['stub-added', 'panics', { 'new.go': 'package text\n\nfunc Wrap() { panic("not implemented") }\n' }],
  ],
  [
    [
      '',
      'ported to testify',
      [/\tif err != nil[\s\S]*?got\)\n\t\}/, 'require.NoError(t, err)\nassert.Equal(t, 5, got)'],
    ],
    [
      '',
      'ported from testify',
      ['assert.Equal(t, c.want, Pad(c.in))', 'if diff := cmp.Diff(c.want, Pad(c.in)); diff != "" { t.Error(diff) }'],
    ],
    ['', 'fatal and reworded', ['t.Errorf("got %d"', 't.Fatalf("width is %d"']],
    [
      '',
      'table becomes a map',
      ['[]struct', 'map[string]struct'],
      ['{"a", ', '"short": {"a", '],
      ['{"abc", ', '"full": {"abc", '],
    ],
  ],
);
