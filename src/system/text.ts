import { stripVTControlCharacters } from 'node:util';

const decoder = new TextDecoder();

/** UTF-8 bytes as text, without a byte-order mark and with LF line ends. */
export function decodeText(bytes: Uint8Array): string {
  return decoder.decode(bytes).replaceAll('\r\n', '\n');
}

export function plural(count: number, one: string, many = `${one}s`): string {
  // Not toLocaleString, whose first call costs a hook 15 ms.
  return `${String(count).replaceAll(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? one : many}`;
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** "a, b, c and 4 more" */
export function listSome(items: readonly string[], most = 5): string {
  const rest = items.length - most;
  return items.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** Text that cannot steer a terminal: no escape sequences, control characters or direction overrides. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replaceAll(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '');
}

export function oneLine(text: string): string {
  return printable(text).replaceAll(/\s+/g, ' ').trim();
}
