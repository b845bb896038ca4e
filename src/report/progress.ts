import type { Progress } from '../checks/scheduler.js';
import { formatDuration } from '../system/duration.js';
import { clip, oneLine } from '../system/text.js';
import { markOf } from './entries.js';
import { styleFor } from './style.js';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 80;
/** After the checks, the proofs can take as long again. A shorter gap is only that between two checks. */
const QUIET_MS = 1000;

/** A line for each check while they run. `clear` removes the lines, to make room for the report. */
export function liveProgress(terminal: NodeJS.WriteStream): { update(event: Progress): void; clear(): void } {
  const style = styleFor(terminal);
  const rows = new Map<string, () => { mark: string; ms: number }>();
  const running = new Set<string>();
  let [drawn, lastEventAt] = [0, Date.now()];
  const spinning = (): string => style.cyan(SPINNER.charAt(Math.floor(Date.now() / FRAME_MS) % SPINNER.length));
  const show = (lines: string[]): void => {
    terminal.write(`${drawn > 0 ? `\x1b[${drawn}F\x1b[J` : ''}${lines.map((line) => `${line}\n`).join('')}`);
    drawn = lines.length;
  };
  const draw = (): void => {
    // A line that wraps, or scrolls off the top, could not be drawn over.
    const visible = [...rows].slice(-Math.max(1, (terminal.rows || 24) - 3));
    const width = Math.min(
      Math.max(0, ...visible.map(([id]) => id.length)),
      Math.max(4, (terminal.columns || 80) - 16),
    );
    const isProving = rows.size > 0 && running.size === 0 && Date.now() - lastEventAt > QUIET_MS;
    const proving = clip('comparing with the base', Math.max(4, (terminal.columns || 80) - 5));
    show([
      ...visible.map(([id, read]) => {
        const { mark, ms } = read();
        return `  ${mark} ${clip(oneLine(id), width).padEnd(width)}   ${style.dim(formatDuration(ms))}`;
      }),
      ...(isProving ? [`  ${spinning()} ${style.dim(proving)}`] : []),
    ]);
  };
  const timer = setInterval(draw, FRAME_MS).unref();
  return {
    update(event) {
      const since = Date.now();
      lastEventAt = since;
      if (event.type === 'started') running.add(event.id);
      else running.delete(event.result.id);
      if (event.type === 'started') rows.set(event.id, () => ({ mark: spinning(), ms: Date.now() - since }));
      else rows.set(event.result.id, () => ({ mark: markOf(event.result.status, style), ms: event.result.durationMs }));
      draw();
    },
    clear() {
      clearInterval(timer);
      show([]);
    },
  };
}
