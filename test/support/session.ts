import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Folder, PACKAGE_ROOT } from './project.js';

export const fixture = (name: string) => readFileSync(join(PACKAGE_ROOT, 'test/fixtures', name), 'utf8');

/** A Claude Code session, played with payloads recorded from the real client. */
export class Session {
  repo: Folder;
  id: string;
  cwd: string;
  transcript?: string;
  calls = 0;

  constructor(repo: Folder, id = 'first') {
    this.repo = repo;
    this.id = id;
    this.cwd = repo.root;
  }

  payload(name: string, fields: object = {}) {
    return JSON.stringify({
      ...JSON.parse(fixture(`claude/${name}.json`)),
      session_id: this.id,
      cwd: this.cwd,
      transcript_path: this.transcript ?? this.repo.path('../no-transcript.jsonl'),
      ...fields,
    });
  }

  /** From here on there is a transcript, with the prompts, the final messages and what `record` adds. */
  recording(prompt = 'do the task') {
    this.transcript = this.repo.path(`../${this.id}.jsonl`);
    this.row('user', prompt, { promptSource: 'typed' });
    return this;
  }

  row(type: string, content: unknown, fields: object = {}) {
    const row = {
      type,
      message: { role: type, content },
      sessionId: this.id,
      uuid: `u${this.calls++}`,
      cwd: this.cwd,
      ...fields,
    };
    if (this.transcript) appendFileSync(this.transcript, `${JSON.stringify(row)}\n`);
  }

  /** A tool call that is in the transcript, and that no hook saw. */
  record(name: string, input: object, output = '', is_error = false) {
    const id = `toolu_${this.calls}`;
    this.row('assistant', [{ type: 'tool_use', id, name, input }]);
    this.row('user', [{ type: 'tool_result', tool_use_id: id, content: output, is_error }]);
  }

  send(event: string, name: string, fields: object = {}) {
    const { code, stdout, stderr } = this.repo.run(`hook claude ${event}`, { input: this.payload(name, fields) });
    if (code !== 0 || stderr) throw new Error(`exit ${code}: ${stderr}`);
    const { decision, reason, systemMessage, hookSpecificOutput: output } = JSON.parse(stdout || '{}');
    if (/hook failed|could not run/.test(systemMessage) && !('faulty' in fields)) throw new Error(systemMessage);
    return {
      blocked: decision === 'block' || output?.permissionDecision === 'deny',
      toAgent: reason ?? output?.permissionDecisionReason ?? output?.additionalContext,
      toPerson: systemMessage,
      stdout,
    };
  }

  start(source = 'startup') {
    return this.send('start', 'session-start', { source });
  }

  prompt(prompt = 'do the task', fields: object = {}) {
    this.row('user', prompt, { promptSource: 'typed' });
    return this.send('prompt', 'user-prompt-submit', { prompt, ...fields });
  }

  stop(message = 'All done.', fields: object = {}) {
    this.row('assistant', [{ type: 'text', text: message }]);
    return this.send('stop', 'stop', { last_assistant_message: message, ...fields });
  }

  end() {
    return this.send('end', 'session-end');
  }

  tool(tool_name: string, tool_input: object, effect: () => void) {
    const before = this.send('pre-tool', 'pre-tool-use-write', { tool_name, tool_input });
    if (before.blocked) return before;
    effect();
    return this.send('post-tool', 'post-tool-use-write', { tool_name, tool_input });
  }

  write(path: string, content: string) {
    return this.tool('Write', { file_path: this.repo.path(path), content }, () => this.repo.write({ [path]: content }));
  }

  bash(command: string) {
    return this.tool('Bash', { command }, () => this.repo.sh(command, this.shell));
  }

  /** Options for running something in the agent's own shell. */
  get shell() {
    return { env: { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: this.id } };
  }
}

/** A session that has started and has had its first prompt. */
export function begin(repo: Folder, id?: string, source?: string) {
  const session = new Session(repo, id);
  session.start(source);
  session.prompt();
  return session;
}

export const idIn = (text: string) => /\[([a-z][a-z0-9]{5})\]/.exec(text)[1];
