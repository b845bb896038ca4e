/** Walks parsed JSON, YAML, TOML, INI or XML, whose shape is whatever somebody typed. */
export function isRecord(data: unknown): data is Record<string, unknown> {
  return typeof data === 'object' && data !== null && !Array.isArray(data);
}

export function at(data: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isRecord(inner) && Object.hasOwn(inner, key) ? inner[key] : undefined), data);
}

export function textAt(data: unknown, ...keys: string[]): string | undefined {
  const value = at(data, ...keys);
  return value === undefined || typeof value === 'object' ? undefined : String(value);
}

export function entriesOf(data: unknown): [string, unknown][] {
  return isRecord(data) ? Object.entries(data) : [];
}

export function valuesOf(data: unknown): unknown[] {
  return isRecord(data) ? Object.values(data) : [];
}

/** Most formats take one item in place of a list of one. */
export function listOf(data: unknown): unknown[] {
  return data === undefined || data === null ? [] : [data].flat(Number.POSITIVE_INFINITY);
}

export function stringsOf(data: unknown): string[] {
  return listOf(data).filter((item) => typeof item === 'string');
}

/** The values of every key of this name, at any depth. */
export function findAll(data: unknown, name: string): unknown[] {
  return listOf(data).flatMap((item) =>
    entriesOf(item).flatMap(([key, value]) => (key === name ? listOf(value) : findAll(value, name))),
  );
}
