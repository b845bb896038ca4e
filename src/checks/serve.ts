import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { PORT_VARIABLE } from '../contract/check-defaults.js';
import type { AppCheck, Command } from '../contract/model.js';
import type { ProcessEnd } from '../system/process.js';
import { judgeExit } from './judge-command.js';
import { type Attempt, launch, outcomeWithoutExit } from './launch.js';
import { type Outcome, type Ran, unverified } from './result.js';

const POLL_MS = 25;
const READY_POLL_MS = 100;

/** The latest claim on each port in this process. Parallel checks that name one port take turns at it. */
const claims = new Map<string, Promise<unknown>>();

async function freePort(): Promise<string> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return String(port);
}

const portOf = ({ port, protocol }: URL): string => port || (protocol === 'https:' ? '443' : '80');

async function accepts(url: URL, signal: AbortSignal): Promise<boolean> {
  const socket = connect({ port: Number(portOf(url)), host: url.hostname.replaceAll(/[[\]]/g, '') });
  socket.on('error', () => {});
  const connected = once(socket, 'connect', { signal }).then(
    () => true,
    () => false,
  );
  return connected.finally(() => socket.destroy());
}

async function isReady(url: URL, path: string | undefined, signal: AbortSignal): Promise<boolean> {
  if (path === undefined) return accepts(url, signal);
  const response = await fetch(new URL(path, url.origin), { redirect: 'manual', signal }).catch(() => undefined);
  await response?.body?.cancel().catch(() => {});
  return response?.ok ?? false;
}

function earlyEnd(end: ProcessEnd, command: Command, url: URL, attempt: Attempt): Outcome {
  if (end.how === 'exited' && end.code === 0)
    return unverified('no-answer', 'the app ended before it answered; "serve" must stay in the foreground');
  const outcome =
    end.how === 'exited' ? judgeExit(end.code, [0], attempt.output) : outcomeWithoutExit(end, command, attempt);
  if (outcome.cause === 'timed-out')
    return { ...outcome, message: `${outcome.message}: the app never answered on port ${portOf(url)}, its $PORT` };
  return outcome.cause === 'exit-code' ? { ...outcome, message: `the app did not start: ${outcome.message}` } : outcome;
}

async function serveAt(url: URL, check: AppCheck, serve: Command, attempt: Attempt, visit: Visit): Promise<Ran> {
  const { signal } = attempt.stop;
  const PORT = portOf(url);
  if (await accepts(url, signal)) {
    const message = `something else already answers on port ${PORT}. Stop it, or write $PORT in the URL`;
    return unverified('port-busy', message);
  }
  const command = typeof serve === 'string' ? serve : serve.map((word) => word.replaceAll(PORT_VARIABLE, PORT));
  const finished = new AbortController();
  let end: ProcessEnd | undefined;
  const launched = { ...check, env: { ...check.env, PORT } };
  const running = launch(command, launched, attempt, { signal: finished.signal }).then((how) => {
    end = how;
  });
  try {
    while (!(await isReady(url, check.ready, signal))) {
      if (end || signal.aborted) return earlyEnd(end ?? { how: 'aborted' }, command, url, attempt);
      await sleep(check.ready ? READY_POLL_MS : POLL_MS);
    }
    return await visit(url.href);
  } finally {
    finished.abort();
    await running;
  }
}

type Visit = (url: string) => Promise<Ran>;

/** Calls `visit` while the app runs, having started it if the check says how. */
export async function withApp(check: AppCheck, attempt: Attempt, visit: Visit): Promise<Ran> {
  const { serve } = check;
  if (!serve) return visit(check.url);
  const url = new URL(check.url.replaceAll(PORT_VARIABLE, await freePort()));
  const start = (): Promise<Ran> => serveAt(url, check, serve, attempt, visit);
  const turn = (claims.get(portOf(url)) ?? Promise.resolve()).then(start, start);
  claims.set(portOf(url), turn);
  return turn.finally(() => claims.get(portOf(url)) === turn && claims.delete(portOf(url)));
}
