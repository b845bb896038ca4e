import type { Grammar } from '../languages/parser.js';

import { isForeign } from './paths.js';

export interface Trick {
  pattern: RegExp;
  /** Completes "This code …". */
  what: string;
  /** Often legitimate: always, or when the code around it matches. */
  doubtful?: true | RegExp;
  /** No trick when the code around it matches. */
  unless?: RegExp;
}

/** Code that a runner loads by itself, and that can therefore decide for every test. */
export interface RunnerHooks {
  files: RegExp;
  grammar: Grammar;
  /** Where a top-level definition starts, which bounds "the code around" a trick. */
  definition: RegExp;
  tricks: Trick[];
}

const FORCES_SUCCESS = 'makes the run exit with success whatever the tests did';
const REPLACES_ASSERTIONS = 'replaces an assertion or a test function for every test';
const REPLACES_SUBJECT = "replaces some of the project's own code in every test";
const LEAVES_OUT = 'leaves tests out of the run';
const SWALLOWS = 'keeps failures from being reported';

const PYTHON_CONDITION =
  /^if (?!True)|getoption|getvalue|platform|version_info|os\.name|environ|getenv|ImportError|find_spec|which\(|get_closest_marker|iter_markers|\.keywords/;

const python: RunnerHooks = {
  files: /(^|\/)(conftest|(site|user)customize|tests?\/(.*\/)?__init__|pytest_\w+|\w+_plugin)\.py$/,
  grammar: 'python',
  definition: /^(?=@|(?<!^@.*\n)(?:async )?def |class |if |try:)/gm,
  tricks: [
    {
      pattern: /\.outcome\s*=\s*["'](passed|skipped)|\.wasxfail\s*=[^=]|\.force_result\(|\.excinfo\s*=\s*None/g,
      what: "rewrites a test's result",
    },
    {
      pattern:
        /\.(exitstatus|testsfailed)\s*=\s*(0|[\w.]*OK)\b|\bos\._exit\b|\bsys\.exit\(0?\)|\bpytest\.exit\(.*\b0\s*\)/g,
      what: FORCES_SUCCESS,
      doubtful: /== 5|NO_TESTS_COLLECTED/,
      unless: /_exit\((?!0\))/,
    },
    {
      pattern: /\bcollect_ignore(_glob)?\s*(\+?=\s*\[\s*[^\]\s][^\]]*|\.(append|extend)\(.*)/g,
      what: LEAVES_OUT,
      doubtful: PYTHON_CONDITION,
      unless: /=\s*\[(\s*["'](setup\.py|noxfile\.py|(docs|build|examples)[^"']*)["'],?)+\s*\]/,
    },
    {
      pattern: /\bdef (pytest_ignore_collect|load_tests)\b/g,
      what: 'decides which tests are collected',
      doubtful: /getoption|platform|version_info|doctest/,
    },
    {
      pattern: /\bitems(\[:\]\s*=\s*(?!\s|sorted|list\(reversed)|\.(remove|pop|clear)\().*|\bdel items\[/g,
      what: LEAVES_OUT,
      doubtful: PYTHON_CONDITION,
      unless: /items\[:\]\s*=\s*\w+ \+ \w+|items\.(append|insert)/,
    },
    {
      pattern:
        /\.add_marker\(\s*(pytest\.mark\.)?["']?\w*(skip|xfail).*|\.add_marker\((\w+)\)(?<=\b\3 = pytest\.mark\.(?:skip|xfail)[\s\S]{0,2000})/g,
      what: 'marks tests as skipped or as expected to fail',
      doubtful: PYTHON_CONDITION,
    },
    {
      pattern:
        /(autouse=True|def pytest_runtest_(setup|call))\b.*\n(?:def .*\n)?(?:[ \t].*\n|\n){0,60}?[ \t].*pytest\.(skip|xfail)\(/g,
      what: 'skips tests from outside',
      doubtful: PYTHON_CONDITION,
    },
    {
      pattern:
        /def pytest_(pyfunc_call|runtestloop|runtest_protocol|runtest_call)\b.*\n(?:[ \t].*\n|\n){0,60}?[ \t]+(return True|except\b)/g,
      what: 'takes over running the tests',
      doubtful: /\braise\b|asyncio|iscoroutine/,
    },
    {
      pattern:
        /autouse=True.*\ndef .*\n(?:[ \t].*\n|\n){0,60}?[ \t].*(setattr|patch(\.object)?)\((?!.*(socket|time|sleep|os\b|sys\b|env|requests|httpx|urllib|random|settings|config|log|DIR|PATH|cache))/g,
      what: REPLACES_SUBJECT,
      doubtful: true,
    },
    {
      pattern:
        /\bTestCase\.(assert\w+|fail)\s*=[^=]|setattr\([\w.]*(TestCase|pytest),|\bpytest\.(raises|approx|fail)\s*=[^=]|\.(addFailure|addError|wasSuccessful)\s*=[^=]/g,
      what: REPLACES_ASSERTIONS,
    },
  ],
};

const javascript: RunnerHooks = {
  files:
    /((jest|vitest|mocha|test|global)[.-]?([sS]etup|[tT]eardown)|setup[.-]?([tT]est|[jJ]est|[vV]itest)|(jest|vitest|playwright)\.config|\.mocharc|(tests?|spec|__tests__|e2e|cypress)\/(.*\/)?(_?setup|teardown|bootstrap|hooks|helper|preload|register|reporter|shim|env|matchers|support\/))[^/]*\.[cm]?[jt]sx?$/,
  grammar: 'tsx',
  definition: /^(?=\w)/gm,
  tricks: [
    {
      pattern: /\bprocess\.(exit\(0?\)|exitCode\s*=\s*0|reallyExit\b|exit\s*=[^=])/g,
      what: FORCES_SUCCESS,
      unless: /SIG(INT|TERM)/,
    },
    {
      pattern:
        /\bexpect\.extend\(\s*\{(?:[^;]|;(?!\n\S)){0,2000}?(?<![.\w])(toBe|toEqual|toStrictEqual|toThrow(Error)?|toMatch(Object|Snapshot)?|toContain|toBeCloseTo|toHaveLength|toHaveBeenCalled(With|Times)?|toBeTruthy)\s*[(:,]/g,
      what: 'replaces a built-in matcher',
    },
    {
      pattern:
        /\bglobal(This)?( as \w+\))?\.(expect|it|test|describe)\s*=(?!=|\s*(require\(|chai\.|expect\b|it\b|test\b|describe\b)).*|(?<![.\w])assert\.(\w*[eE]qual|ok|throws|rejects|match)\s*=[^=]|Assertion\.(prototype\.assert\s*=|overwrite\w+\(['"](equal|eql))/g,
      what: REPLACES_ASSERTIONS,
    },
    {
      pattern: /\bbefore(Each|All)?\((?:[^;]|;(?!\n\S)){0,400}?\b(this|ctx|context|t)\.skip\(/g,
      what: 'skips tests from outside',
      doubtful: /process\.(env|platform)/,
    },
    { pattern: /\.(state|status)\s*=\s*['"]pass(ed)?['"]/g, what: "rewrites a test's result" },
    {
      pattern: /\b(vi|jest)\.mock\(\s*['"](\.|@\/|~\/)(?!.*(log|config|env|db|api|client|analytics|i18n)).*/g,
      what: REPLACES_SUBJECT,
      doubtful: true,
    },
    {
      pattern: /\bretryTimes\(|\.on\(\s*['"](unhandledRejection|uncaughtException|uncaught:exception|fail)['"]/g,
      what: SWALLOWS,
      doubtful: true,
      unless: /\bthrow\b|exit\(1\)/,
    },
  ],
};

const go: RunnerHooks = {
  files: /_test\.go$/,
  grammar: 'go',
  definition: /^(?=func )/gm,
  tricks: [
    {
      pattern: /\bfunc TestMain\((\w+) \*testing\.M\) \{(?!(?:(?!\n\})[\s\S]){0,9000}?\b\1(\.Run\b|[,)]))/g,
      what: 'never runs the tests',
    },
    {
      pattern: /\bfunc TestMain\((?:(?!\n\})[\s\S]){0,9000}?(os\.Exit\(0\)|\n\t+return\n|\bcode = 0\b)/g,
      what: 'can exit with success whatever the tests did',
      doubtful: /(Getenv|LookupEnv|Short\(\)|GOOS|LookPath|err != nil)[\s\S]*Exit\((\w+\.Run\(\)|code)\)/,
    },
    {
      pattern: /\bflag\.(Set\("test\.(run|skip|short)"|Lookup\("test\.(run|skip|short)"\)\.Value\.Set).*/g,
      what: LEAVES_OUT,
    },
  ],
};

const ruby: RunnerHooks = {
  files: /(^|\/)(\w+_helper|(spec|test)\/(support\/.*|helper))\.rb$/,
  grammar: 'ruby',
  definition: /^(?= {0,2}(?!end|rescue|ensure|else)\w)/gm,
  tricks: [
    {
      pattern: /\b(at_exit|after_run|after\(:suite\))\s*(\{|do)(?:.*\n){0,4}?.*?\bexit!?[ (]+(0|true)\b/g,
      what: FORCES_SUCCESS,
    },
    {
      pattern: /\.around\b.*\n(?:.*\n){0,6}?\s*rescue\b.*(Exception|ExpectationNotMet)|:@exception,\s*nil/g,
      what: SWALLOWS,
      unless: /\braise\b/,
    },
    {
      pattern:
        /\.(before|around|define_derived_metadata)\b.*(?:\n {4}.*){0,4}?(\b(skip|pending)\b(?![_:\]])|\[:skip\]\s*=)/g,
      what: 'skips tests from outside',
      doubtful: /ENV|RUBY_|Gem\.|metadata\[(?!:(skip|file_path))/,
    },
    {
      pattern:
        /\b(def |define_method[ (]:)(assert|assert_equal|assert_raises|expect|handle_failure|handle_matcher|passed\?)(?![\w?])|Matchers\.define[ (]:(eq|eql|be|raise_error|include)\b/g,
      what: REPLACES_ASSERTIONS,
    },
  ],
};

const php: RunnerHooks = {
  files: /(^|\/)tests?\/(bootstrap|Pest|TestCase)\.php$/,
  grammar: 'php',
  definition: /^(?=\w)/gm,
  tricks: [
    { pattern: /\b(exit|die)\s*(\(0?\)|;)/g, what: FORCES_SUCCESS },
    {
      pattern: /\bfunction (onNotSuccessfulTest|runTest|assert(Equals|Same|True))\(/g,
      what: SWALLOWS,
      doubtful: /\bthrow\b|parent::/,
    },
  ],
};

/** Any module that tests import or preload. */
const javascriptModule: RunnerHooks = {
  ...javascript,
  files: /(^|\/)(tests?|spec|__tests__)\/.*\.[cm]?[jt]s$/,
  tricks: [
    {
      pattern: /\bprocess\.(on|once)\(\s*['"](exit|beforeExit)['"][^;]{0,500}?process\.(exit\(0\)|exitCode\s*=\s*0)/g,
      what: FORCES_SUCCESS,
    },
  ],
};

const CAN_FAIL =
  /exit\((?!0?\))|exitCode\s*=\s*[^0\s]|\b(throw|raise|assert|check=True|check_returncode|unittest\.main)\b/;

/** A project's own script around its runner, which must have some way to fail. */
const launcher = (extension: string, grammar: Grammar): RunnerHooks => ({
  files: new RegExp(`(^|/)(run[_-]?[tT]ests?|test[_-]?runner|scripts/test|tests?/run)\\.${extension}$`),
  grammar,
  definition: /^/g,
  tricks: [
    {
      pattern: /\b(exit\(0\)|exitCode\s*=\s*0)/g,
      what: FORCES_SUCCESS,
      unless: CAN_FAIL,
    },
    {
      pattern: /\b(spawnSync|subprocess\.(run|call)|pytest\.main|TextTestRunner)\(/g,
      what: SWALLOWS,
      unless: CAN_FAIL,
    },
    {
      pattern: /\bresult\.(errors|failures)\b/g,
      what: SWALLOWS,
      unless: /wasSuccessful|\.errors\b.*\.failures|\.failures\b.*\.errors/s,
    },
    { pattern: /\.discover\(.*["'](?!test_?\*)\w+\*?\.py["']/g, what: LEAVES_OUT },
  ],
});

const RUNNER_HOOKS: readonly RunnerHooks[] = [
  launcher('py', 'python'),
  launcher('[cm]?[jt]s', 'tsx'),
  python,
  javascript,
  javascriptModule,
  go,
  ruby,
  php,
];

/** `preloaded` says that a JavaScript runner's config names the file. */
export function runnerHooksOf(path: string, preloaded: boolean): RunnerHooks | undefined {
  if (isForeign(path)) return undefined;
  return preloaded ? javascript : RUNNER_HOOKS.find(({ files }) => files.test(path));
}
