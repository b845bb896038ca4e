// What the steps of a script say of themselves. These are guesses: they never make a test count as run.

/** What may stand before the program that a step is about. */
const PREAMBLE =
  /^(?:[\s(]+|\w+=(?:"[^"]*"|'[^']*'|\S*)\s|(?:exec|env|time|then|do|else|timeout \S+|npx|bunx|cross-env|nyc|c8|xvfb-run|(?:npm|pnpm|yarn|bundle) exec|(?:uv|poetry|pdm|pipenv|hatch|coverage) run|\S*python[\d.]*|php)(?: -[\w=.-]+)* |[\w./-]*\/)/;
const CALLED_AS_SCRIPT = /^(?:pnpm|yarn) (?:run )?(?=vitest|jest|mocha|playwright)/;

/** Runners that a listener hears. */
const HEARD =
  /^(?:_?mocha|vitest|jest|py\.?test|unittest|gotestsum|(?:node|tsx) .*--test|(?:go(?: -C \S+)?|playwright|manage\.py|ng|react-scripts) test)(?!\S)/;
/** Runners that are known by their output or reports alone. */
const READ =
  /^(?:ava|tap|tape|uvu|jasmine|karma|nose2|rspec|phpunit|pest|ctest|bats|prove|cypress run|cargo nextest|(?:bun|deno|cargo|dotnet|mvnw?|gradlew?|rake|rails|mix|swift|dart|flutter|sbt|bazel|zig)(?: (?:[-+]\S+|clean|build))* test)(?!\S)/;
/** Tools that are asked for the tests, and call a runner. */
const WRAPPER =
  /^(?:tox|nox|npm t|(?:npm|pnpm|yarn|bun|make|just|composer|turbo|nx)(?: (?:-\S+(?: [^\s-]\S*)??|run|run-script|run-many|workspaces?(?: \S+)?))* test(?::[\w:-]+)?)(?!\S)/;
const FANS_OUT =
  /^(?:turbo|nx|lerna|tox|nox)\b|^(?:npm|pnpm|yarn)\b.* (?:--workspaces?|-ws?|-r|--recursive|--filter|workspaces)\b/;

const LISTS_OR_BUILDS =
  /(?<!\S)(?:--(?:version|help|co|collect-?only|collectTests|list(?:Tests|-tests)?|no-run|dry-run|fixtures(?:-per-test)?|markers|setup-(?:only|plan)|cache-show|showConfig|clearCache|benchmark-only)|-h|-V|-(?:list|bench|fuzz)|-run[= ]['"]?(?:\^?\$|\^?(?:xxx|XXX|none|NONE)\$?)['"]?|-DskipTests|-Dmaven\.test\.skip)(?![^\s=])|^vitest (?:list|bench)\b|^go test.* -c(?!\S)/;
const PICKS_BY_CHANGE =
  /(?<!\S)--(?:changed(?:Since)?|only-?[cC]hanged|lastCommit|findRelatedTests|onlyFailures|lf|last-failed|testmon|picked|(?:test-)?shard)(?![^\s=])|^vitest related\b|^jest.* -[of](?!\S)/;

/** Whether a runner called like this may rightly run nothing. */
export const mayRunNone = (call: string): boolean => LISTS_OR_BUILDS.test(call) || PICKS_BY_CHANGE.test(call);

function callOf(step: string): string {
  let call = step;
  while (PREAMBLE.test(call)) call = call.replace(PREAMBLE, '');
  return call.replace(CALLED_AS_SCRIPT, '').replace(/[\s)]+$/, '');
}

export interface Intent {
  /** It evidently runs tests. */
  tests: boolean;
  /** How many calls of a runner it shows. */
  runners: number;
  /** One runner's failure may keep another from starting. */
  chained: boolean;
  /** No listener would hear its runners, only what their tests start. */
  unhearable: boolean;
}

export function intentOf(script: string): Intent {
  const calls = script.split(/&&|\|\|?|[;\n]/).map(callOf);
  const [heard = [], read = [], wrappers = []] = [HEARD, READ, WRAPPER].map((kind) =>
    calls.filter((call) => kind.test(call)),
  );
  const runners = [...heard, ...read].filter((call) => !mayRunNone(call)).length;
  const isIdle = wrappers.some(mayRunNone) || (runners === 0 && heard.length + read.length > 0);
  const fansOut = calls.some((call) => FANS_OUT.test(call));
  return {
    tests: runners + wrappers.length > 0 && !isIdle,
    runners,
    chained: runners > 1 || fansOut,
    unhearable:
      read.length > 0 && heard.length === 0 && !fansOut && !/\b(?:make|just|cd)\b|\.sh\b|\bnode /.test(script),
  };
}
