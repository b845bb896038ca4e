import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { check } from '../dist/lib/index.js';
import { BIN, generate, measure, TEST_FILE, testFile } from './support.mjs';

const ROUNDS = 21;

async function timeAt(size) {
  const repo = generate(size);
  const { root, exec, donewhen } = repo;
  let session = 'bench';
  const hook = (event, fields) => repo.hook(event, { session_id: session, ...fields });
  // git looks twice at a file that is as young as its index.
  await sleep(1100);
  exec('git', ['status']);
  hook('start');
  const mcp = new Client({ name: 'bench', version: '1' });
  await mcp.connect(new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd: root }));

  let added = '';
  const editOneTest = () => {
    hook('prompt', { prompt: 'edit' });
    added += `\n  expect(sum(${added.length}, 2)).toBe(${added.length + 2});`;
    repo.write(TEST_FILE, testFile(0).replace("'adds more', () => {", `$&${added}`));
  };
  // A new session, so that the base is the tree at the prompt. A later turn is compared with both.
  const editInFirstTurn = () => {
    session = `bench-${added.length}`;
    hook('start');
    editOneTest();
  };
  const oneTestEdit = { run: () => hook('stop'), expect: /: DONE/, target: size > 2000 ? 3 : 5 };
  const edit = { tool_name: 'Edit', tool_input: { file_path: join(root, 'src/sum.js') } };
  const floors = [{ run: () => exec(process.execPath, ['-e', '0']) }, { run: () => exec('git', ['status']) }];
  // Each group has the session to itself, since a run with another base makes the next snapshot start afresh.
  const groups = [
    [
      { name: 'prompt', run: () => hook('prompt', { prompt: 'hello' }), expect: /^$/ },
      {
        name: 'tool hook, nothing to say',
        run: () => hook('pre-tool', edit),
        expect: /^$/,
        target: 1.5,
        againstNode: true,
      },
      { name: 'stop, nothing changed', run: () => hook('stop'), expect: /^$/, target: 1.7 },
    ],
    [{ ...oneTestEdit, name: 'stop after a one-test edit', prepare: editInFirstTurn }],
    [{ ...oneTestEdit, name: 'the same in a later turn', prepare: editOneTest }],
    [
      { name: 'check (CLI)', run: () => donewhen(['check']), expect: /^DONE/m },
      { name: 'scan (CLI)', run: () => donewhen(['scan']), expect: /Nothing blocks/ },
      { name: 'check (library)', run: async () => (await check({ cwd: root })).verdict, expect: /^DONE/ },
      {
        name: 'check (MCP)',
        run: async () => (await mcp.callTool({ name: 'check', arguments: {} })).content[0].text,
        expect: /^DONE/m,
      },
    ],
  ];

  console.log(`\n${size.toLocaleString('en-US')} files; the floor is node -e 0 plus git status`);
  for (const cases of groups) {
    const [node, status, ...times] = await measure([...floors, ...cases], ROUNDS);
    for (const [index, { name, target, againstNode }] of cases.entries()) {
      const floor = againstNode ? node : node + status;
      const ratio = times[index] / floor;
      const against = `${againstNode ? 'node -e 0' : 'floor'} ${floor.toFixed(0)} ms`;
      const verdict = target ? `target ${target}x ${ratio <= target ? 'met' : 'MISSED'}` : '';
      console.log(
        `  ${name.padEnd(28)} ${times[index].toFixed(0).padStart(5)} ms  ${ratio.toFixed(2)}x ${against.padEnd(17)} ${verdict}`,
      );
    }
  }
  await mcp.close();
  repo.remove();
}

export async function run() {
  for (const size of [2000, 50_000]) await timeAt(size);
}
