import type { Job } from '../ci/job.js';
import { argumentSettings, type Setting } from '../settings/setting.js';
import type { CheckKind, Tool } from '../settings/tool.js';
import type { ScriptCommand } from '../shell/dry-run.js';

/** A program that a task starts, itself or through other tasks. */
export interface Run extends ScriptCommand, Pick<Job, 'triggers' | 'systems' | 'deliveries'> {
  /** Runs of one program share it. */
  id: string;
  /** Absent for a command that is not known to check anything. */
  kind?: CheckKind;
  tool?: Tool;
  args: string[];
  /** The task in which the command is written. */
  origin: string;
  /** The command of the outermost task that leads to it. */
  via: string;
  /** The outermost task. */
  path: string;
  owner: string;
}

export function commandLine({ words }: ScriptCommand): string {
  return words.join(' ');
}

const known = new WeakMap<Run, Setting[]>();

export function settingsOf(run: Run): Setting[] {
  const settings = known.get(run) ?? readSettings(run);
  known.set(run, settings);
  return settings;
}

/** `$(ls test/* | grep -v x)` is how a shell leaves files out. */
function withoutListing(arg: string): string[] {
  const listed = /^\$\((?:shell )?(?:go list|ls|find|git ls-files) ["']?([^\s"')]+)/.exec(arg)?.[1];
  const dropped = [...arg.matchAll(/(?:grep -\w*v\w*(?: -[eE])?|(?:!|-not) -(?:name|path)) ["']?([^\s"')]+)/g)].map(
    ([, pattern]) => `--grep-v=${pattern?.replace(/\$$/, '')}`,
  );
  return listed ? [listed, ...dropped] : [arg];
}

function readSettings({ tool, args, env, folder }: Run): Setting[] {
  if (!tool) return [];
  const fromEnv = Object.entries(tool.env ?? {}).flatMap(([name, option]) =>
    env[name] ? `--${option}=${env[name]}` : [],
  );
  const settings = argumentSettings(
    tool,
    [...(tool.rewrite?.(args) ?? args).flatMap(withoutListing), ...fromEnv],
    folder,
  );
  const implicit = argumentSettings(tool, ['.'], folder).filter(({ option }) => option.sense === 'includes');
  return [...settings, ...implicit.filter(({ option }) => !settings.some((setting) => setting.option === option))];
}
