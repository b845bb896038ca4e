// Every command and hook event, the library and MCP, on a usual piece of work and on one ten times its size.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import * as library from '../dist/lib/index.js';
import { ANSWER, REPORT, startAgent } from './agent.mjs';
import { age, BIN, count, generate, measure, once, printTable, testFile } from './support.mjs';

const ROUNDS = 3;
const LIBRARY = new URL('../dist/lib/index.js', import.meta.url);

/** Each case's median time and peak memory. `scale` times five source files, five test files and ten turns. */
export async function timeCommands(repo, scale) {
  const { root, donewhen } = repo;
  await age(repo);
  const agent = startAgent(repo);
  let edits = 0;
  const edit = () => {
    agent.prompt();
    edits++;
    for (let index = 0; index < 5 * scale; index++) {
      agent.work(`src/new/f${index}.js`, `export const twice = (a) => a * 2 + ${edits} * 0;\n`);
      agent.work(`test/new/f${index}.test.js`, `${testFile(index)}// ${edits}\n`);
    }
  };
  for (let turn = 0; turn < 10 * scale; turn++) agent.work('src/sum.js');
  repo.write('../turns.jsonl', `${JSON.stringify({ request: 'Fix sum.', last_reply: REPORT })}\n`.repeat(10 * scale));
  repo.write('../task.yaml', 'goal: Sums carry\nacceptance:\n  - { id: trivial, observe: A sum carries }\n');

  const tool = (path) => ({ tool_name: 'Edit', tool_input: { file_path: join(root, path) } });
  const hook = (event, fields, note = '') => ({
    name: `hook ${event}${note}`,
    run: () => agent.hook(event, fields),
    expect: /^$/,
  });
  const command = (line, expect = /\w/, prepare) => ({
    name: line.replace(/ (\S*[./]\S*|--(base|output|yes)\b).*/, ''),
    run: () => donewhen(line.split(' ')),
    ...{ expect, prepare },
  });
  const without = (folder) => () => rmSync(join(root, '..', folder), { recursive: true, force: true });
  const figures = new Map();
  const time = async (...cases) => {
    const peaks = [];
    for (const each of cases) peaks.push((await once(repo, each)).peak);
    const times = await measure(cases, ROUNDS, 0);
    for (const [index, { name }] of cases.entries()) figures.set(name, { time: times[index], peak: peaks[index] });
  };

  await time(
    { name: 'node -e 0', run: () => repo.node(['-e', '0']) },
    { name: 'git status', run: () => repo.git('status') },
  );
  await time({ name: 'hook start', run: () => startAgent(repo) }, hook('prompt', { prompt: 'Go on.' }));
  await time(
    { name: 'hook stop', prepare: edit, run: () => agent.stop(), expect: /: DONE/ },
    { name: 'hook stop, nothing changed', prepare: () => agent.prompt(), run: () => agent.stop(ANSWER), expect: /^$/ },
  );
  agent.prompt();
  await time(
    hook('pre-tool', tool('src/sum.js')),
    hook('post-tool', tool('src/sum.js')),
    hook('post-tool', tool('test/new/f0.test.js'), ', on a test'),
    hook('response', { last_assistant_message: REPORT }),
    hook('config', { file_path: join(root, '.claude/settings.json') }),
  );
  await time(hook('end'));
  await time(
    command('check', /^DONE/m),
    command('scan', /Nothing blocks/),
    command('review --print ../task.yaml'),
    command('validate'),
  );
  await time(
    command('prompt'),
    command('stats'),
    command(`audit ${agent.transcript}`, /claim is backed/),
    command('judge ../turns.jsonl'),
  );

  const mcp = new Client({ name: 'bench', version: '1' });
  const server = { command: process.execPath, args: [...repo.probe, BIN, 'mcp'], cwd: root, env: repo.env };
  const [connecting] = await measure([{ run: () => mcp.connect(new StdioClientTransport(server)) }], 1, 0);
  const cold = ['--input-type=module', '-e', `console.log((await (await import('${LIBRARY}')).check({})).verdict)`];
  await time(
    { name: 'library: load and check', run: () => repo.node(cold), expect: /^DONE/ },
    { name: 'library: check again', run: async () => (await library.check({ cwd: root })).verdict, expect: /^DONE/ },
    ...['contract', 'check', 'scan'].map((name) => ({
      name: `mcp: ${name}`,
      run: async () => (await mcp.callTool({ name, arguments: {} })).content[0].text,
      expect: /trivial|Nothing blocks/,
    })),
  );
  figures.set('mcp: start', { time: connecting, peak: await repo.peakOf(() => mcp.close()) });

  await time(command('start ../task.yaml'), command('start --clear'), {
    name: 'run, with an idle agent',
    run: () => donewhen(['run', 'echo {prompt}', 'Go on.']),
    expect: /DONE/,
  });
  repo.commit();
  await time(
    command('verify --base HEAD~1 --output ../bundle/', /DONE/, without('bundle')),
    command('bundle verify ../bundle'),
  );
  donewhen('verify --base HEAD~1 --shard 1/1 --output ../shard/'.split(' '));
  await time(command('bundle merge ../shard --output ../merged/', /DONE/, without('merged')));
  await time(command('init claude --yes'), command('doctor'), command('uninstall --yes'));
  return figures;
}

export function printCommands(title, columns) {
  const cells = ({ time, peak }) => [`${count(Math.round(time))} ms`, peak ? `${peak.toFixed(0)} MB` : ''];
  printTable(
    title,
    [...columns[0].keys()].map((name) => [name, ...columns.flatMap((column) => cells(column.get(name)))]),
  );
}

export async function run() {
  const columns = [];
  for (const scale of [1, 10]) {
    const repo = generate(2000 * scale);
    columns.push(await timeCommands(repo, scale).finally(repo.remove));
  }
  printCommands('2,000 files of which 10 changed, and 20,000 of which 100 changed', columns);
}
