import { chmodSync } from 'node:fs';
import type { Folder } from './project.js';

/** Logs each call, then runs the `reply` that the test last gave. */
const PROGRAM = `#!/usr/bin/env node
const fs = require('node:fs');
const beside = (name) => require('node:path').join(__dirname, name);
const args = process.argv.slice(2);
const prompt = fs.readFileSync(0, 'utf8') || args.at(-1);
const call = { args, prompt, cwd: process.cwd(), files: fs.readdirSync('.'), env: process.env };
fs.appendFileSync(beside('calls'), JSON.stringify(call) + '\\n');
const answer = eval(fs.readFileSync(beside('reply'), 'utf8'))(prompt);
if (answer !== undefined) console.log(typeof answer === 'string' ? answer : JSON.stringify(answer));
`;

/** A stand-in for a client, first on PATH. A reply is a function's source, and sees nothing of the test. */
export function fakeReviewer(repo: Folder, name = 'reviewer') {
  const path = repo.path(`../bin/${name}`);
  repo.write({ [path]: PROGRAM, '../bin/calls': '', '../bin/package.json': '{}' });
  chmodSync(path, 0o755);
  const replies = (source: string) => void repo.write({ '../bin/reply': source });
  const says = (answer: object | string) => replies(`() => (${JSON.stringify(answer)})`);
  says({ findings: [] });
  const calls = () =>
    repo
      .read('../bin/calls')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return { path, replies, says, calls };
}
