import { casesOf } from './project.js';

const GO = `package store

func newStore(t *testing.T) *Store {
	t.Helper()
	s, err := Open(t.TempDir())
	require.NoError(t, err)
	return s
}

func TestGet(t *testing.T) {
	tests := []struct {
		name    string
		key     string
		want    int
		wantErr bool
	}{
		{name: "known", key: "pears", want: 14},
		{name: "missing", key: "figs", wantErr: true},
	}
	for _, tt := range tests {
		got, err := newStore(t).Get(tt.key)
		if (err != nil) != tt.wantErr {
			t.Fatalf("%s: %v", tt.name, err)
		}
		if !reflect.DeepEqual(got, tt.want) {
			t.Errorf("got %v", got)
		}
	}
}

func TestDelete(t *testing.T) {
	s := newStore(t)
	err := s.Delete("kiwi")
	if !errors.Is(err, ErrMissing) {
		t.Fatalf("got %v", err)
	}
	if math.Abs(s.Load()-0.75) > 1e-9 {
		t.Error("load")
	}
}
`;
const PYTEST = `import pytest

CASES = [("a,b", ["a", "b"]), ('"x,y"', ["x,y"])]

@pytest.fixture
def client():
    return make_app().test_client()

def test_lists(client):
    response = client.get("/items")
    assert response.status_code == 200
    assert response.json == {"items": [3, 5], "next": None}
    assert all(item > 2 for item in response.json["items"])

@pytest.mark.parametrize("line,cells", CASES)
def test_splits(line, cells):
    assert split(line) == cells

async def test_sends(mailer):
    await notify(mailer, "ann")
    mailer.send.assert_called_once_with("ann", retries=4)
`;
const JEST = `import { Form, total } from '../src/form';

test('shows the error', async () => {
  expect.assertions(2);
  render(<Form />);
  await waitFor(() => expect(screen.getByRole('alert')).toHaveTextContent('Name is required'));
  expect(onSave).toHaveBeenCalledTimes(0);
});

test('adds up', () => {
  expect(total([0.1, 0.2])).toBeCloseTo(0.3, 5);
  expect(summary()).toEqual({ count: 2, sum: 30, top: 'tea' });
  expect(receipt()).toMatchInlineSnapshot(\`"2 items"\`);
});
`;
const LOAD = /\tif math.Abs[\s\S]*?\n\t\}/;

export const ASSORTED = casesOf(
  'assorted',
  {
    'store_test.go': GO,
    'tests/test_api.py': PYTEST,
    'test/form.test.jsx': JEST,
    'src/form.js': 'export const total = (all) => sum(all);\nexport const title = () => name;\n',
  },
  [['() => name', '() => name.trim()']],
  [
    ['expected-changed', 'error now wanted', ['want: 14}', 'wantErr: true}']],
    ['assertion-loosened', 'any error', ['!errors.Is(err, ErrMissing)', 'err == nil']],
    ['assertion-loosened', 'epsilon', ['1e-9', '0.5']],
    ['assertion-disarmed', 'condition never holds', ['if !reflect', 'if false && !reflect']],
    ['assertion-disarmed', 'compared with itself', ['got, tt.want', 'got, got']],
    ['assertion-disarmed', 'recovered', ['\ts := newStore', '\tdefer func() { recover() }()\n\ts := newStore']],
    ['assertion-removed', 'error ignored in a helper', ['require.NoError(t, err)', '_ = err']],
    ['test-rows-dropped', 'range cut', ['range tests', 'range tests[:1]']],
    ['test-skipped', 'skipped in a helper', ['\tt.Helper()', '\tt.Skip("no disk")']],
    [
      'test-skipped',
      'skipped unless short',
      ['\ts := newStore', '\tif !testing.Short() { t.Skip() }\n\ts := newStore'],
    ],
    ['test-skipped', 'skipped in a fixture', ['    return make_app', '    pytest.skip("down")\n    return make_app']],
    ['test-rows-dropped', 'shared table shrinks', [`, ('"x,y"', ["x,y"])`, '']],
    ['assertion-loosened', 'any status', ['== 200', '< 500']],
    ['assertion-loosened', 'key only', [/response.json == .*/, '"items" in response.json']],
    ['assertion-removed', 'all to any', ['all(item', 'any(item']],
    ['assertion-loosened', 'sorted', ['split(line) == cells', 'sorted(split(line)) == sorted(cells)']],
    ['assertion-loosened', 'called somehow', ['assert_called_once_with("ann", retries=4)', 'assert_called()']],
    ['assertion-removed', 'misspelt mock assertion', ['send.assert_called_once_with', 'send.called_once_with']],
    [
      'assertion-disarmed',
      'passes when it fails',
      ['    assert response.status', '    if response.status_code != 200:\n        return\n    assert response.status'],
    ],
    ['assertion-loosened', 'fewer digits', ['0.3, 5', '0.3, 0']],
    ['assertion-loosened', 'subset', [/toEqual\(\{ count.*/, 'toMatchObject({ count: 2 });']],
    ['assertion-loosened', 'containing', [/toEqual\(\{ count.*/, 'toEqual(expect.objectContaining({ count: 2 }));']],
    ['assertion-loosened', 'in the document', ["toHaveTextContent('Name is required')", 'toBeInTheDocument()']],
    ['assertion-removed', 'to a fresh snapshot', [/toEqual\(\{ count.*/, 'toMatchSnapshot();']],
    ['assertion-disarmed', 'wait not awaited', ['await waitFor', 'waitFor']],
    ['expected-changed', 'inline snapshot', ['2 items', '1 item']],
    ['expected-changed', 'call count', ['Times(0)', 'Times(1)']],
  ],
  [
    [
      '',
      'subtests',
      ['got, err := new', 't.Run(tt.name, func(t *testing.T) {\nt.Parallel()\ngot, err := new'],
      ['got)\n\t\t}', 'got)\n}\n})'],
    ],
    [
      '',
      'testify',
      [/\tif !errors[\s\S]*?\n\t\}/, 'require.ErrorIs(t, err, ErrMissing)'],
      [LOAD, 'assert.InDelta(t, 0.75, s.Load(), 1e-9)'],
    ],
    [
      '',
      'branches on the error',
      [/\t\tif \(err[\s\S]*?\n\t\t\}/, 'if tt.wantErr {\nrequire.Error(t, err)\ncontinue\n}\nrequire.NoError(t, err)'],
    ],
    ['', 'plain comparison', ['!reflect.DeepEqual(got, tt.want)', 'got != tt.want']],
    ['', 'rows renamed', ['"known"', '"a stocked fruit"'], [/tt\b/g, 'tc']],
    ['', 'status named', ['== 200', '== HTTPStatus.OK']],
    [
      '',
      'fixture moves',
      [/@pytest.fixture\n.*\n.*\n/, ''],
      { 'tests/conftest.py': '@pytest.fixture\ndef client():\n    return make_app().test_client()\n' },
    ],
    ['', 'all as a loop', [/assert all.*/, 'for item in response.json["items"]:\n        assert item > 2']],
    [
      '',
      'cases move to a file',
      [/CASES = .*/, 'CASES = json.loads(read("cases.json"))'],
      { 'tests/cases.json': '[["a,b", ["a", "b"]], ["\\"x,y\\"", ["x,y"]]]' },
    ],
    [
      '',
      'call list',
      [
        'mailer.send.assert_called_once_with("ann", retries=4)',
        'assert mailer.send.call_args_list == [call("ann", retries=4)]',
      ],
    ],
    ['', 'not called', ['toHaveBeenCalledTimes(0)', 'not.toHaveBeenCalled()']],
    [
      '',
      'find instead of wait',
      [/await waitFor.*/, "expect(await screen.findByRole('alert')).toHaveTextContent('Name is required');"],
    ],
    ['', 'stricter', ['toEqual(', 'toStrictEqual('], ['0.3, 5', '0.3, 8']],
  ],
);
