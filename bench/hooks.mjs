// The hooks that an agent waits for, against what any hook must spend.
import { join } from 'node:path';
import { ANSWER, REPORT, startAgent } from './agent.mjs';
import { age, count, generate, measure, printTable, TEST_FILE, testFile } from './support.mjs';

export async function timeHooks(repo) {
  await age(repo);
  const size = repo.git('ls-files').split('\n').length - 1;
  let agent = startAgent(repo);
  let added = '';
  const question = () => {
    agent.prompt('Where is sum?');
    agent.work('src/sum.js');
  };
  const edit = () => {
    agent.prompt();
    added += `\n  expect(sum(${added.length}, 2)).toBe(${added.length + 2});`;
    agent.work(TEST_FILE, testFile(0).replace("'adds more', () => {", `$&${added}`));
  };
  // In a new session the base is the tree at the prompt. A later turn is compared with both.
  const firstEdit = () => {
    agent.hook('end');
    agent = startAgent(repo);
    edit();
  };
  const stop = (name, prepare, message, target) => ({
    ...{ name, prepare, target },
    run: () => agent.stop(message),
    expect: prepare === question ? /^$/ : /: DONE/,
  });
  const tool = { tool_name: 'Edit', tool_input: { file_path: join(repo.root, 'src/sum.js') } };
  const editTarget = size > 2000 ? 3 : 5;
  // Each group has the repository to itself, since a run with another base makes the next snapshot start afresh.
  const groups = [
    [
      { name: 'prompt', run: () => agent.prompt(), expect: /^$/ },
      {
        name: 'tool hook, nothing to say',
        run: () => agent.hook('pre-tool', tool),
        expect: /^$/,
        target: 1.5,
        bare: true,
      },
      stop('stop, nothing changed', question, ANSWER, 1.7),
      stop('  with a claim to weigh', question, 'All 21 tests pass.', 1.7),
    ],
    [
      stop('stop after a one-test edit', firstEdit, 'I added an assertion for the carry.', editTarget),
      stop('  with a claim to weigh', firstEdit, REPORT, editTarget),
    ],
    [
      stop('the same in a later turn', edit, 'I added an assertion for the carry.', editTarget),
      stop('  with a claim to weigh', edit, REPORT, editTarget),
    ],
  ];

  const floors = [{ run: () => repo.node(['-e', '0']) }, { run: () => repo.exec('git', ['status']) }];
  const rows = [['', 'ms', 'floor', 'ratio', 'target']];
  for (const cases of groups) {
    const [node, status, ...times] = await measure([...floors, ...cases], size > 2000 ? 7 : 15, 1);
    for (const [index, { name, target, bare }] of cases.entries()) {
      const floor = bare ? node : node + status;
      const ratio = times[index] / floor;
      const verdict = target ? [`${target}`, ratio <= target ? 'met' : 'MISSED'] : [];
      rows.push([name, times[index].toFixed(0), floor.toFixed(0), ratio.toFixed(2), ...verdict]);
    }
  }
  agent.hook('end');
  printTable(`${count(size)} files. The floor is node -e 0 plus git status; for the tool hook, node -e 0 alone`, rows);
}

export async function run() {
  for (const size of [2000, 50_000]) {
    const repo = generate(size);
    await timeHooks(repo).finally(repo.remove);
  }
}
