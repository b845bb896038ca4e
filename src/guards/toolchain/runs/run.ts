import type { Trigger } from '../ci/job.js';
import { argumentSettings, type Setting } from '../settings/setting.js';
import type { CheckKind, Tool } from '../settings/tool.js';
import type { ScriptCommand } from '../shell/dry-run.js';

/** A program that a task starts, itself or through other tasks. */
export interface Run extends ScriptCommand {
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
  triggers?: Trigger[];
  systems?: string[];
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

function readSettings({ tool, args, env, folder }: Run): Setting[] {
  if (!tool) return [];
  const fromEnv = Object.entries(tool.env ?? {}).flatMap(([name, option]) =>
    env[name] ? `--${option}=${env[name]}` : [],
  );
  const settings = argumentSettings(tool, [...(tool.rewrite?.(args) ?? args), ...fromEnv], folder);
  const implicit = argumentSettings(tool, ['.'], folder).filter(({ option }) => option.sense === 'includes');
  return [...settings, ...implicit.filter(({ option }) => !settings.some((setting) => setting.option === option))];
}
