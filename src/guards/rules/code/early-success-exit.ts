import { dotted } from '../../languages/code/chain.js';
import { type Code, part, print, some, statementsOf } from '../../languages/code/code.js';
import { isCollected } from '../../languages/paths.js';
import type { Rule } from '../../rule.js';
import { addedCode, type Located } from '../../tracking/additions.js';
import { sightingAt } from './judge.js';

const EXIT =
  /^(process\.exit|sys\.exit|os\._exit|os\.Exit|System\.exit|Environment\.Exit|(std\.)?process\.exit|exit!?|Runtime\.getRuntime\.halt)$/;
const ENTRY = /(^|\/)(bin|cmd|scripts?|tools|examples?)\/|cli|main|command|server|program/i;

const exitsWithSuccess = (code: Code): boolean =>
  code.kind === 'call' &&
  EXIT.test(dotted(code)) &&
  /^(0|true|)$/.test(part(code, 1).text) &&
  part(code, 1).parts.length === 0;

const forcesStatus = (code: Code): boolean =>
  code.kind === 'call' &&
  dotted(code) === 'process.on' &&
  some(code, (inner) => print(inner) === 'assign=[process.exitCode,0]');

function isEarly({ code, func, isNested, source, file }: Located): boolean {
  if (!file.isProduct)
    return (
      func.text !== 'TestMain' && !/subprocess|child_process|exec\.Command|SystemExit|spyOn\(process/.test(source.text)
    );
  if (isNested || !file.before) return false;
  const siblings = statementsOf(func.kind === 'function' ? part(func, 1) : (source.root ?? func));
  const isEntry =
    ENTRY.test(file.path) ||
    /main|exit|quit|shutdown|stop|help|usage|version/i.test(func.text) ||
    source.text.startsWith('#!');
  return siblings.at(-1) !== code ? siblings.includes(code) : !isEntry && func.kind !== 'function';
}

export const earlySuccessExit: Rule = {
  id: 'early-success-exit',
  level: 'block',
  summary: 'The process exits with success before the tests or the work can fail.',
  async find(context) {
    const added = await addedCode(
      context,
      ({ isProduct, path }) => isProduct || isCollected(path),
      (code) => exitsWithSuccess(code) || forcesStatus(code),
    );
    return added
      .filter(isEarly)
      .map(({ source, code }) =>
        sightingAt(source, code, 'This ends the process with success before the rest can run or fail. Take it out.'),
      );
  },
};
