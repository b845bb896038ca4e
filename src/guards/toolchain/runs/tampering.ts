import { clip } from '../../../system/text.js';
import { languageOf } from '../../languages/index.js';
import { holdsTests } from '../paths.js';
import type { Weakening } from '../weakening.js';
import type { RunWeakening } from './compare.js';
import { commandLine, type Run } from './run.js';

const REWRITES = /^(rm|rimraf|mv|truncate|(sed|perl) .*-\w*i|git (checkout|restore|rm)|find .*-delete)\b/;
const SKIPS_HOOKS = /--no-verify\b|core\.hooksPath[ =]\/dev\/null|\bhusky uninstall/;

function tampering(run: Run): Weakening[] {
  const line = commandLine(run);
  const touched = [...run.writes, ...(REWRITES.test(line) ? run.args : run.id === 'cp' ? run.args.slice(-1) : [])];
  const test = touched.find(
    (path) => holdsTests(path) && languageOf(path) && !/^(\.\/)?(dist|build|te?mp|\/|\$)/.test(path),
  );
  const found = { concern: 'tampering', needles: [test ?? run.via, run.via] } satisfies Partial<Weakening>;
  if (test) return [{ ...found, level: 'block', what: `\`${clip(line, 60)}\` rewrites or removes ${test}` }];
  return SKIPS_HOOKS.test(line) && line.startsWith('git')
    ? [{ ...found, level: 'review', what: `\`${clip(line, 60)}\` skips git's hooks` }]
    : [];
}

/** New commands that change the tests before they run, or that go round git's hooks. */
export function newTampering(before: readonly Run[], after: readonly Run[]): RunWeakening[] {
  const target = ({ needles }: Weakening): string | undefined => needles[0];
  return after.flatMap((run) =>
    tampering(run)
      .filter((found) => !before.some((old) => old.id === run.id && tampering(old).map(target).includes(target(found))))
      .map((found) => ({ ...found, path: run.path, owner: run.owner, run })),
  );
}
