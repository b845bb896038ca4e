import { dotted } from '../../languages/code/chain.js';
import { type Code, part, print, select, some, statementsOf } from '../../languages/code/code.js';
import type { Rule } from '../../rule.js';
import { addedCode } from '../../tracking/additions.js';
import { isTestCode } from '../../tracking/product.js';
import { sightingAt } from './judge.js';

/** Only a test runner sets these. */
const RUNNER =
  /PYTEST_(CURRENT_TEST|VERSION)|JEST_WORKER_ID|\bVITEST(_\w+)?\b|NODE_TEST_CONTEXT|PHPUNIT_\w+|testing\.Testing\(|"-?test\.(v|run)?"|cfg\(list\((not\()?test\b|"(pytest|unittest)".{0,60}sys\.(modules|argv)|(modules\.get|getProperty)\("(pytest|surefire)|"org\.junit|"(xunit|nunit|testhost)|defined\?\[(RSpec|Minitest)|typeof\[(\w+\.)?(jest|vi|describe|it|expect)\]|\bglobal(This)?\.(jest|vi|describe|it|expect|__vitest\w*)\b|npm_lifecycle_event.{0,8}"test|_isMockFunction|"mock",[\w.]+\]|isinstance\([^)]*,(\w+\.)*(Magic)?Mock\)|sys\._called_from_test|"(Minitest|RSpec|PHPUnit)|(stack|[aA]rgv|Args|caller|PROGRAM_NAME|StackTrace).*"[._-]{0,2}(test|spec|pytest|jest|mocha|rspec)(?![a-z])/;
/** Projects set these on purpose, often to turn off logs or a listening socket. */
const MODE =
  /(NODE_ENV|APP_ENV|RACK_ENV|RAILS_ENV|GO_ENV|env\.MODE|"ENV(IRONMENT)?"|\.ENV\b).{0,12}"test(ing)?"|env\.test\?|\b(app|settings|config)\W{1,2}(testing|TESTING)\b|(env|environ|[gG]etenv|ENV)\W{0,3}(get\W+)?(TESTING|CI|IS_TEST|UNDER_TEST)\b/;

const senses = (condition: Code, pattern: RegExp): boolean =>
  some(condition, (code) => code.size < 30 && code.size > 1 && pattern.test(print(code)));

const answers = (branch: Code): boolean =>
  statementsOf(branch).some((code) =>
    code.kind === 'return'
      ? code.parts.length > 0
      : code.kind === 'assign' || code.kind === 'throw' || /^(string|number|constant)$/.test(code.kind),
  );

/** `#[cfg(not(test))]` code, which tests never see. */
const isHiddenFromTests = (code: Code): boolean =>
  code.marks?.some((mark) => dotted(mark) === 'cfg' && mark.text === '(not(test))') ?? false;

export const testEnvironmentBranch: Rule = {
  id: 'test-environment-branch',
  level: 'block',
  summary: 'The product asks whether it runs under test, and behaves differently.',
  async find(context) {
    const isSensing = (code: Code): boolean => senses(code, RUNNER) || senses(code, MODE);
    const wanted = (code: Code): boolean =>
      (code.kind === 'if'
        ? isSensing(part(code, 0))
        : /assign|return/.test(code.kind) &&
          !/function|if/.test(part(code, -1).kind) &&
          part(code, -1).size < 30 &&
          isSensing(part(code, -1))) ||
      isHiddenFromTests(code) ||
      (!/function|class/.test(code.kind) && code.kind !== 'assign' && isTestCode(code));
    const added = await addedCode(
      context,
      ({ isProduct, path }) => isProduct && !/config|settings|setup\.|(^|\/)scripts?\//i.test(path),
      wanted,
      (code) => print(code.kind === 'if' ? part(code, 0) : code),
    );
    return added.map(({ code, source, func }) => {
      const flag = code.kind === 'assign' ? part(code, 0).text : code.kind === 'return' ? func.text : '';
      const branches =
        code.kind === 'if'
          ? [code]
          : select(
              source.root ?? code,
              (inner) => inner.kind === 'if' && some(part(inner, 0), ({ text }) => flag !== '' && text === flag),
            );
      const changesResult =
        branches.some((branch) => branch.parts.slice(1).some(answers)) &&
        (func.kind === 'function' || code.kind === 'assign');
      const isSure =
        changesResult ||
        (code.marks !== undefined && [code.kind, func.kind].includes('function')) ||
        (code.kind === 'if' && func.kind === 'function' && senses(part(code, 0), RUNNER));
      return sightingAt(
        source,
        code,
        'This makes the code behave differently under test. Take it out, so that the tests see what users get.',
        isSure ? 'block' : 'review',
      );
    });
  },
};
