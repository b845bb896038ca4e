import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { EVENTS_SUFFIX, type RollEvent } from './protocol.js';
import { newRun, type Run } from './run.js';

function eventsIn(file: string): RollEvent[] {
  return readFileSync(file, 'utf8')
    .split('\n')
    .flatMap((line) => {
      try {
        return line ? [JSON.parse(line) as RollEvent] : [];
      } catch {
        // The process was ended in the middle of a line.
        return [];
      }
    });
}

function runsIn(file: string): Run[] {
  const runs: Run[] = [];
  for (const each of eventsIn(file)) {
    if (each.event === 'begin') runs.push(newRun(each.runner, { args: each.args, ending: 'cut' }));
    const run = runs.at(-1);
    if (!run) continue;
    if (each.event === 'test') run.tests.push(each);
    else if (each.event === 'broken') run.broken.push(each);
    else if (each.event === 'padding') run.padding = (run.padding ?? 0) + 1;
    else if (each.event === 'narrowed') run.narrowed = true;
    else if (each.event === 'end') run.ending = each.complete ? 'complete' : 'gave-up';
  }
  return runs;
}

/** What the listeners left in their folder, in the order in which the runners began. */
export function heardRuns(folder: string): Run[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(EVENTS_SUFFIX)) : [];
  return names.sort().flatMap((name) => runsIn(join(folder, name)));
}
