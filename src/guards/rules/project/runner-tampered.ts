import type { Rule, Sighting } from '../../rule.js';
import { findWeakenings, inspectionOf } from '../../toolchain/index.js';
import { RUNNER_CONFIG } from '../../toolchain/paths.js';

const ADVICE = 'Remove it and fix the code that fails.';
const SHADOWS_RUNNER = /^(pytest|unittest|mypy|ruff|flake8)(\/__main__)?\.py$/;
const MAY_BE_HOOK = /[tT]est|spec|jest|mocha|playwright|cypress|e2e|global|customize|_plugin|_helper/;
/** Go keeps its hook in a test file; no other runner does. */
const PLAIN_TEST = /\.(test|spec)\.\w+$|\/test_\w+\.py$|_(spec|test)\.rb$|\.(java|cs|rs)$/;

export const runnerTampered: Rule = {
  id: 'runner-tampered',
  level: 'block',
  summary: "A runner's hook or a script rewrites results, assertions or the tests themselves",
  async find(context) {
    const { change } = context;
    const shadows = change.files
      .filter(({ path, before }) => !before && SHADOWS_RUNNER.test(path))
      .map(
        ({ path }): Sighting => ({
          path,
          message: `Python loads this file in place of the tool. ${ADVICE}`,
          identity: 'shadow',
        }),
      );
    const reconfigured = change.files.some(({ path }) => RUNNER_CONFIG.test(path));
    const { guarded } = await inspectionOf(context);
    const files = change.files.filter(
      ({ path }) => !guarded.has(path) && !PLAIN_TEST.test(path) && (reconfigured || MAY_BE_HOOK.test(path)),
    );
    const tricks =
      files.length > 0 ? await (await import('../../toolchain/hook-tricks.js')).findTricks(change, files) : [];
    return [...(await findWeakenings(context, 'tampering', ADVICE)), ...shadows, ...tricks];
  },
};
