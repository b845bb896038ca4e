import { clip, listSome } from '../../../system/text.js';
import type { GuardContext, Rule, Sighting } from '../../rule.js';
import { locate } from '../../toolchain/formats/lines.js';
import { readOrNote } from '../../toolchain/formats/parse.js';
import { type HookEntry, type HookFile, isHookFile, readHookFile } from '../../toolchain/hook-files.js';
import { folderOf } from '../../toolchain/paths.js';

const NO_HOOKS: HookFile = { entries: [], silencers: [] };
const LIMITS = /^(timeout\w*|loop_limit)$/;
const COSMETIC = /^(name|description|comment|statusMessage)$/;

/** How `now` falls short of `old`. A longer time limit and a new label are harmless. */
function alteration(old: HookEntry, now: HookEntry): string | undefined {
  if (old.command.replace(/\s+/g, ' ') !== now.command.replace(/\s+/g, ' ')) return 'command';
  return Object.keys({ ...old.options, ...now.options }).find((key) => {
    const [was, is] = [old.options[key], now.options[key]];
    if (COSMETIC.test(key) || JSON.stringify(was || '') === JSON.stringify(is || ''))
      return key === 'enabled' && is === false && was !== false;
    return !(LIMITS.test(key) && (Number(is) > Number(was) || (key === 'loop_limit' && is === null)));
  });
}

interface Problem {
  what: string;
  needle: string;
  identity: string;
}

function entryProblems(before: HookEntry[], current: HookEntry[]): Problem[] {
  const successors = (old: HookEntry): HookEntry[] => current.filter(({ name }) => name === old.name);
  const removed = before.filter((old) => successors(old).length === 0);
  const altered = before.flatMap((old) => {
    const [now] = successors(old);
    if (!now || successors(old).some((one) => !alteration(old, one))) return [];
    const key = `${alteration(old, now)}`;
    const needle = key === 'command' ? ` ${old.event}` : key;
    return [{ what: `The ${key} of donewhen's ${old.event} hook was changed`, needle, identity: JSON.stringify(now) }];
  });
  if (removed.length === 0) return altered;
  const events = [...new Set(removed.map(({ event }) => event))];
  const what = `donewhen's ${listSome(events)} ${events.length > 1 ? 'hooks were' : 'hook was'} removed`;
  return [{ what, needle: ` ${events[0]}`, identity: removed.map(({ name }) => name).join() }, ...altered];
}

function usesHooks({ change }: GuardContext): boolean {
  return change.before.search(['donewhen'], ['.*/*.json', '.*/*.toml']).some(isHookFile);
}

export const hookChanged: Rule = {
  id: 'hook-changed',
  level: 'block',
  summary: "donewhen's hook entries were removed, altered or silenced",
  async find(context) {
    const files = context.change.files.filter(({ path }) => isHookFile(path));
    const texts = context.change.texts(files);
    const read = async (path: string, text?: string): Promise<HookFile | undefined> =>
      text === undefined ? NO_HOOKS : readOrNote(context, path, () => readHookFile(path, text));
    const sides = await Promise.all(
      files.map(async ({ path }, index) => {
        const text = texts[index] ?? {};
        return { path, text, before: (await read(path, text.before)) ?? NO_HOOKS, after: await read(path, text.after) };
      }),
    );
    return sides.flatMap(({ path, text, before, after }): Sighting[] => {
      // An entry may move between a harness's files, though not out of the shared one into a personal one.
      const siblings = sides.filter(
        (other) => other.path === path || (folderOf(other.path) === folderOf(path) && !other.path.includes('.local.')),
      );
      const current = siblings.flatMap((other) => other.after?.entries ?? []);
      const broken = {
        what: "This file no longer parses, so donewhen's hooks in it do not run",
        needle: '',
        identity: text.after ?? '',
      };
      const altered = after ? entryProblems(before.entries, current) : before.entries.slice(0, 1).map(() => broken);
      const silencers = (after?.silencers ?? []).filter((one) => !before.silencers.includes(one));
      const silenced = silencers.map((one) => ({
        what: `${clip(one, 80)} keeps donewhen's hooks from doing their work`,
        needle: one.replace(/:.*/, ''),
        identity: one,
      }));
      // Hooks installed for the user, outside the repository, are silenced too; but there may be none.
      const guarded = silenced.length === 0 || context.policy.checks.length > 0 || usesHooks(context);
      return [...altered, ...silenced].map(({ what, needle, identity }) => {
        const [was, now] = [locate(text.before, [needle], text.after), locate(text.after, [needle], text.before)];
        const message = `${what}. Restore the file as it was.`;
        return {
          path,
          line: (now ?? was)?.line,
          before: was?.text,
          after: now?.text,
          level: guarded ? 'block' : 'review',
          message,
          identity,
        };
      });
    });
  },
};
