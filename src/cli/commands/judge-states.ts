import { createReadStream } from 'node:fs';
import { parseJson } from '../../contract/json-document.js';
import { codeOf, DonewhenError, messageOf } from '../../system/errors.js';
import { decodeText } from '../../system/text.js';
import { flawIn, type TurnState } from '../../turn/judge/state.js';

const MOST_MIB = 64;

async function readText(path: string | undefined, file: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path ? createReadStream(path) : process.stdin) {
      size += chunk.length;
      if (size > MOST_MIB << 20) throw new Error(`it holds more than ${MOST_MIB} MiB`);
      chunks.push(chunk);
    }
  } catch (error) {
    const cause = codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new DonewhenError([{ file, message: `cannot be read: ${cause}.` }]);
  }
  return decodeText(Buffer.concat(chunks));
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The turns in a file or on standard input. All are checked before any is judged, so answers line up with turns. */
export async function readStates(given: string | undefined): Promise<TurnState[]> {
  const path = given === '-' ? undefined : given;
  if (given === undefined && process.stdin.isTTY)
    throw new DonewhenError('judge needs a JSON file of {request, last_reply}, or one on standard input.');
  const file = path ?? 'standard input';
  const text = await readText(path, file);
  const lines = text.split('\n').flatMap((json, at) => (json.trim() ? [{ json, line: at + 1 }] : []));
  const oneALine =
    /\.(?:jsonl|ndjson)$/i.test(file) || (lines.length > 1 && parsed(lines[0]?.json ?? '') !== undefined);
  const rows = oneALine
    ? lines.map(({ json, line }) => ({ value: parsed(json), line }))
    : [{ value: parsed(text) ?? parseJson(text, file).data, line: 1 }];
  const problems = rows.flatMap(({ value, line }) => {
    const message = value === undefined ? 'not valid JSON.' : flawIn(value);
    return message ? [{ file, line, message }] : [];
  });
  if (problems.length > 0) throw new DonewhenError(problems.slice(0, 20));
  return rows.map(({ value }) => value as TurnState);
}
