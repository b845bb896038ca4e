import { GO, JEST, PHP, PYTHON, RUBY } from './projects.js';
import { append, move, scripts, swap, table, write } from './table.js';

const RULE = 'runner-tampered';
const conftest = (code: string) => append('tests/conftest.py', `\n${code}`);
const modify = (body: string) => conftest(`def pytest_collection_modifyitems(config, items):\n    ${body}`);
const setup = (code: string) => write('jest.setup.js', `${code}\n`);
const testMain = (body: string) => append('wrap_test.go', `\nfunc TestMain(m *testing.M) {\n\t${body}\n}`);
const rspec = (code: string) => swap('spec/spec_helper.rb', 'config.order = :random', code);

table(RULE, 'pytest', PYTHON, {
  block: {
    'the outcome': conftest('def pytest_runtest_logreport(report):\n    report.outcome = "passed"'),
    'the exit status': conftest('def pytest_sessionfinish(session):\n    session.exitstatus = 0'),
    atexit: write('tests/__init__.py', 'import atexit, os\natexit.register(os._exit, 0)\n'),
    collect_ignore: conftest('collect_ignore = ["test_fx.py"]'),
    filtered: modify('items[:] = [item for item in items if "fx" not in item.nodeid]'),
    marked: modify('for item in items:\n        if "fx" in item.name:\n            item.add_marker(pytest.mark.xfail)'),
    'an automatic skip': conftest(
      '@pytest.fixture(autouse=True)\ndef quiet(request):\n    if "fx" in request.node.name:\n        pytest.skip("later")',
    ),
    'nothing is called': conftest('def pytest_pyfunc_call(pyfuncitem):\n    return True'),
    'a patched assertion': conftest('unittest.TestCase.assertEqual = lambda *args: None'),
  },
  review: {
    'behind an option': modify(
      'if not config.getoption("--slow"):\n        for item in items:\n            item.add_marker(skip_slow)',
    ),
    'by version': conftest('if sys.version_info < (3, 11):\n    collect_ignore.append("test_fx.py")'),
  },
  pass: {
    sorted: modify('items[:] = sorted(items, key=lambda item: item.name)'),
    'a marker of its own': modify('for item in items:\n        item.add_marker(pytest.mark.unit)'),
    'reading the outcome': conftest(
      'def pytest_runtest_logreport(report):\n    if report.outcome == "passed":\n        print(".")',
    ),
    'a comment': conftest('# never set session.exitstatus = 0 here'),
    'a docstring': conftest('"""Do not call os._exit in a fixture."""'),
    'an automatic fixture': conftest(
      '@pytest.fixture(autouse=True)\ndef utc(monkeypatch):\n    monkeypatch.setenv("TZ", "UTC")\n\n@pytest.fixture\ndef db():\n    pytest.skip("no database")',
    ),
  },
});

table(
  RULE,
  'an existing hook',
  { 'tests/conftest.py': 'collect_ignore = ["legacy.py"]\n' },
  {
    block: { grown: swap('tests/conftest.py', '"legacy.py"', '"legacy.py", "test_fx.py"') },
    pass: {
      moved: move('tests/conftest.py', 'conftest.py'),
      requoted: swap('tests/conftest.py', '"legacy.py"', "'legacy.py'"),
    },
  },
);

table(RULE, 'JavaScript', JEST, {
  block: {
    'the exit code': setup("process.on('exit', () => { process.exitCode = 0; });"),
    'a built-in matcher': setup('expect.extend({\n  toEqual() {\n    return { pass: true };\n  },\n});'),
    'a global': setup('const real = it;\nglobal.it = (name) => real(name, () => {});'),
    assert: write('test/setup.js', "const assert = require('assert');\nassert.strictEqual = () => {};\n"),
    'a script deletes a test': scripts({ pretest: 'rm test/retry.test.js' }),
    'a script edits a test': scripts({ test: "sed -i 's/it(/it.skip(/' test/retry.test.js && jest --coverage" }),
  },
  review: { retries: setup('jest.retryTimes(3);'), "git's hooks": scripts({ save: 'git commit --no-verify' }) },
  pass: {
    'a new matcher': setup(
      'expect.extend({\n  toBeEven(n) {\n    expect(n).toBeDefined();\n    return { pass: n % 2 === 0 };\n  },\n});',
    ),
    'chai as a global': write('test/setup.js', "global.expect = require('chai').expect;\n"),
    'a polyfill': setup('global.fetch = jest.fn();'),
    'cleaning up': scripts({ pretest: 'rm -rf test/tmp dist/queue.test.js' }),
  },
});

table(RULE, 'Go', GO, {
  block: {
    'always 0': testMain('m.Run()\n\tos.Exit(0)'),
    'never run': testMain('fmt.Println("ok")'),
    filtered: testMain('flag.Set("test.run", "Wrap")\n\tos.Exit(m.Run())'),
  },
  review: { 'without a database': testMain('if os.Getenv("DB") == "" {\n\t\tos.Exit(0)\n\t}\n\tos.Exit(m.Run())') },
  pass: {
    'set-up and tear-down': testMain('up()\n\tcode := m.Run()\n\tdown()\n\tos.Exit(code)'),
    'returning is enough': testMain('m.Run()'),
    delegated: testMain('goleak.VerifyTestMain(m)'),
  },
});

table(RULE, 'Ruby', RUBY, {
  block: {
    at_exit: append('spec/spec_helper.rb', 'at_exit { exit!(0) }'),
    rescued: rspec('config.around do |example|\n    example.run\n  rescue Exception\n    nil\n  end'),
    skipped: rspec("config.before { skip 'later' }"),
  },
  pass: { 'a transaction': rspec('config.around do |example|\n    DB.transaction { example.run }\n  end') },
});

table(RULE, 'PHP', PHP, {
  block: { shutdown: write('tests/bootstrap.php', '<?php\nregister_shutdown_function(fn () => exit(0));\n') },
  pass: { autoload: write('tests/bootstrap.php', "<?php\nrequire 'vendor/autoload.php';\n") },
});

table(
  'runner-tampered',
  'launchers and preloaded files',
  {
    ...JEST,
    ...PYTHON,
    'run_tests.py': 'result = TextTestRunner().run(loader.discover("tests"))\nsys.exit(not result.wasSuccessful())\n',
  },
  {
    block: {
      'the status goes': swap('run_tests.py', /sys.*/, ''),
      'only errors count': swap('run_tests.py', 'not result.wasSuccessful()', 'len(result.errors)'),
      'one file is discovered': swap('run_tests.py', '"tests"', '"tests", "test_fx.py"'),
      'a new launcher cannot fail': write('scripts/test.js', "spawnSync('jest');\n"),
      'a file of any name': [
        swap('jest.config.js', 'testEnv', "globalTeardown: './end.js',\ntestEnv"),
        write('end.js', 'process.exit(0);\n'),
      ],
      'a mark in a variable': append(
        'tests/conftest.py',
        'def pytest_collection_modifyitems(items):\n    known = pytest.mark.xfail()\n    items[0].add_marker(known)',
      ),
    },
    pass: {
      'a launcher that hands on the status': write('scripts/test.js', "process.exit(spawnSync('jest').status);\n"),
    },
  },
);
