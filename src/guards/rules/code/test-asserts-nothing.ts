import { lastName } from '../../languages/code/chain.js';
import { part, some, statementsOf } from '../../languages/code/code.js';
import { isAffected, sightingAt, type TestRule, titleOf } from './judge.js';

const SMOKE =
  /(not|n't|no|never|without)[ _]?(\w+[ _])?(throw|rais|crash|panic|fail|error|exception|hang|block|leak)|smoke|compile|type|bench|import|accept|allow|fuzz|race|drop/i;
const REPEATS = /determin|stable|same|idempot|consistent|pure|cache|memo|singleton|reflexive|equal|hash|repeat|twice/i;
/** Calls that may assert out of sight. */
const CHECKS =
  /assert|expect|check|verif|valid|ensure|should|must|test|snapshot|match|satisf|^(run|done|wait|find|get)(By|For|$)/i;

export const testAssertsNothing: TestRule = {
  id: 'test-asserts-nothing',
  level: 'block',
  summary: 'A new test has no assertion that can fail.',
  async judge({ before, after }, context) {
    if (
      before ||
      !after ||
      after.isHelper ||
      after.opaque ||
      /\bfixtures?\b/.test(after.file.path) ||
      after.stops.length > 0 ||
      after.assertions.some(({ flaw }) => !flaw)
    )
      return undefined;
    const body = part(after.body, 1);
    const text = after.source.text.slice(after.at.start, after.at.end);
    const mayCheck = some(
      body,
      (code) =>
        code.kind === 'throw' ||
        code.text === 'done' ||
        (code.kind === 'call' &&
          (CHECKS.test(lastName(code)) || part(code, 1).text === 't') &&
          !/^(t\.)?(Run|Log|Logf)$/.test(lastName(code))),
    );
    const isHollow = after.assertions.length > 0 || statementsOf(body).every(({ kind }) => kind === 'string');
    const isSmoke =
      SMOKE.test(
        [
          after.title,
          part(body, 0).kind === 'string' ? part(body, 0).text : '',
          after.source.path.endsWith('-d.ts') ? 'type' : '',
        ].join(),
      ) || /@ts-expect-error|unwrap\(|\?;|satisfies|doesNotPerform|-> Result/i.test(text);
    if (after.assertions.length === 0 && (mayCheck || isSmoke)) return undefined;
    // Two calls may well give different results, and this test is there to say that they do not.
    if (REPEATS.test(after.title) && after.assertions.some(({ subject }) => subject.kind === 'call')) return undefined;
    const message = `The new test ${titleOf(after)} has no assertion that can fail. Assert the result that the code should give.`;
    // A bare call beside a fix shows that it no longer throws. A result that is kept or printed was meant to be checked.
    const last = statementsOf(body).at(-1) ?? body;
    const dropsResult =
      (last.kind === 'assign' && !/^_\w+/.test(part(last, 0).text)) ||
      /^(log|Logf?|print(ln)?|puts|WriteLine|var_dump)$/.test(lastName(last));
    const isIdle =
      body.size < 40 &&
      (dropsResult ||
        /returns|equals|computes|calculates|gives/i.test(after.title) ||
        !(await isAffected(after, context)));
    return sightingAt(after.source, after.at, message, isHollow || isIdle ? 'block' : 'review');
  },
};
