const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const PART = /(\d+(?:\.\d+)?) *(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?|rs?)?)(?![a-z]) */g;

/** `90s`, `5m`, `1h 30m`; a bare number is seconds. */
export function parseDuration(text: string): number | undefined {
  const written = text.trim().toLowerCase();
  if (/^\d+(\.\d+)?$/.test(written)) return Number(written) * 1000;
  if (written === '' || written.length > 40 || written.replaceAll(PART, '') !== '') return undefined;
  let total = 0;
  for (const [, amount, unit = ''] of written.matchAll(PART)) {
    total += Number(amount) * (UNIT_MS[unit === 'ms' ? unit : unit.charAt(0)] ?? 0);
  }
  return total;
}

export function formatDuration(ms: number): string {
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)}m${seconds % 60 ? ` ${seconds % 60}s` : ''}`;
}
