// Stands in for `go test`: runs it with -json, which Go caches as it does any run, and prints the usual text.
import { spawn, spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';
import { PARKED_OPTIONS } from '../../protocol.js';
import { begin, hasBegun, type Recorder, safely } from '../recorder.js';
import { type Call, parseCall } from './call.js';
import { type GoPackage, listPackages, narrowed } from './packages.js';
import { type GoEvent, Transcript } from './transcript.js';

/** Returns whether all of the package's tests had their turn. */
function record(
  recorder: Recorder,
  path: string,
  known: GoPackage | undefined,
  transcript: Transcript,
  errors: string,
): boolean {
  let crashed = false;
  for (const [title, { status, output }] of transcript.tests) {
    const name = title.split('/');
    const place = known?.tests.get(name[0] ?? '');
    crashed ||= !status || /^panic: /m.test(output);
    if (!status && transcript.status !== 'failed') continue;
    recorder.test({ ...place, name: place ? name : [path, ...name], status: status ?? 'failed', message: output });
  }
  const isExplained = [...transcript.tests.values()].some(({ status = 'failed' }) => status === 'failed');
  if (transcript.status === 'failed' && !isExplained) {
    const text = transcript.text();
    const own = errors.slice(Math.max(0, errors.indexOf(`# ${path}`)));
    const message = /\[(?:build|setup) failed\]/.test(text) ? own : text;
    for (const file of known?.files.length ? known.files : [undefined])
      recorder.say({ event: 'broken', file, message });
  }
  return !crashed;
}

/** Before Go 1.24, a package that does not build is told of in plain text. */
function eventsOf(line: string): GoEvent[] {
  const event = line.startsWith('{') && safely(() => JSON.parse(line) as GoEvent);
  if (event) return [event];
  const Package = /^FAIL\t(\S+) \[/.exec(line)?.[1];
  return [{ Action: 'output', Package, Output: `${line}\n` }, ...(Package ? [{ Action: 'fail', Package }] : [])];
}

function relay(recorder: Recorder, call: Call, packages: Map<string, GoPackage>): void {
  const wantsJson = call.values.json === 'true';
  const args = ['test', ...call.flags, '-json', ...call.packages, ...call.rest];
  const go = spawn('go', args, { stdio: ['inherit', 'pipe', 'pipe'] });
  const newTranscript = (): Transcript => new Transcript(call.values.v === 'true', call.packages.length > 0);
  // Go prints packages in the order of their list, whichever ends first.
  const transcripts = new Map([...packages.keys()].map((path) => [path, newTranscript()]));
  const unprinted = [...transcripts.values()];
  let errors = '';
  const print = (text: string): unknown => wantsJson || process.stdout.write(text);
  const hear = (event: GoEvent): void => {
    if (event.Action === 'build-output') {
      errors += event.Output;
      if (!wantsJson) process.stderr.write(event.Output ?? '');
    } else if (event.Package) {
      const transcript = transcripts.get(event.Package) ?? newTranscript();
      if (!transcripts.has(event.Package)) unprinted.push(transcript);
      transcripts.set(event.Package, transcript);
      transcript.add(event);
    } else print(event.Output ?? '');
    while (unprinted[0]?.status) print(unprinted.shift()?.text() ?? '');
  };
  go.stderr.on('data', (chunk) => {
    errors += chunk;
    process.stderr.write(chunk);
  });
  createInterface({ input: go.stdout }).on('line', (line) => {
    if (wantsJson) process.stdout.write(`${line}\n`);
    safely(() => eventsOf(line).forEach(hear));
  });
  const flush = (): void => {
    for (const transcript of unprinted.splice(0)) print(transcript.text());
  };
  // At a time-out, what a hanging package has printed so far is the only clue.
  process.once('SIGTERM', () => {
    flush();
    go.kill();
  });
  // As when its output is piped into `head`.
  process.stdout.on('error', () => {});
  go.on('close', (code) => {
    process.exitCode = code ?? 1;
    flush();
    const failed = [...transcripts.values()].some(({ status }) => status === 'failed');
    if (failed && call.packages.length > 0) print('FAIL\n');
    safely(() => {
      const whole = [...transcripts].map(([path, each]) => record(recorder, path, packages.get(path), each, errors));
      const stopped = code !== 0 && (!failed || call.values.failfast === 'true');
      recorder.say({ event: 'end', complete: !stopped && whole.every(Boolean) });
    });
  });
}

function main(args: string[]): void {
  process.env.NODE_OPTIONS = process.env[PARKED_OPTIONS] ?? '';
  delete process.env[PARKED_OPTIONS];
  const call = parseCall(args, process.env.GOFLAGS);
  if (hasBegun() || ['c', 'n', 'h', 'help', 'list', 'bench', 'fuzz'].some((name) => call.values[name])) {
    process.exitCode = spawnSync('go', ['test', ...args], { stdio: 'inherit' }).status ?? 1;
    return;
  }
  const recorder = begin('go', args);
  const packages = safely(() => listPackages(call)) ?? new Map<string, GoPackage>();
  const narrow = recorder.wanted && narrowed(call, packages, recorder.wanted);
  if (narrow !== undefined) recorder.say({ event: 'narrowed' });
  if (narrow === null) recorder.say({ event: 'end', complete: true });
  else relay(recorder, narrow ?? call, packages);
}

main(process.argv.slice(2));
