import type { Payload } from '../harness.js';
import { textAt, toolCall } from '../payload.js';
import type { OpenCall, TurnEvent } from './events.js';

type Use = Pick<OpenCall, 'event' | 'polls'>;

export const MAX_EDIT_TEXT = 1000;
const SHELL = /^(bash|shell|powershell|(run_)?shell_command|run_command|exec_command|run_terminal_(cmd|command))$/i;
const READ = /^(read(_?file)?|view(_file)?|notebookread)$/i;
const SEARCH = /^(grep(_search)?|rg|search_file_content|codebase_search|semanticsearch)$/i;
const FETCH = /^(web_?fetch|fetchurl|read_url_content)$/i;
const POLL = /^((bash|task)output|read_(bash|powershell)|command_status|write_stdin)$/i;
const FINISH = /^(task_complete|structuredoutput)$/i;
/** Another agent, or a server's tool, that may well run a check out of sight. */
const UNSEEN =
  /^(task|agent(swarm)?|(spawn|wait|invoke|delegate_to)_\w*agent|\w*_subagent|workflow|monitor)$|^mcp.*(run|exec|shell|command|terminal|test|build|lint|diagnos|deploy|browser|navigate|check|search|grep|reference|fetch)/i;

/** The script in `bash -lc SCRIPT`, and any other list as a command line. */
export function commandLine(command: unknown): string {
  if (!Array.isArray(command)) return typeof command === 'string' ? command : '';
  const words = command.map(String);
  if (/(sh|cmd|powershell)(\.exe)?$/i.test(words[0] ?? '') && /^(-l?c|-command|\/c)$/i.test(words.at(-2) ?? ''))
    return words.at(-1) ?? '';
  return words.map((word) => (/[\s'";&|<>$()]/.test(word) ? `'${word.replaceAll("'", `'\\''`)}'` : word)).join(' ');
}

/** Absolute in the terms of the machine that wrote the transcript, which need not be this one. */
export const isRooted = (path: string): boolean => /^([/\\~]|[a-z]:[/\\])/i.test(path);

function eventOf(id: string, name: string, args: Payload, cwd: string | undefined): TurnEvent | undefined {
  if (SHELL.test(name)) {
    const folder = textAt(args, 'workdir', 'cwd', 'Cwd', 'dir_path', 'directory', 'working_directory');
    const within = folder && cwd && !isRooted(folder) ? `${cwd}/${folder}` : folder;
    return {
      kind: 'command',
      id,
      command: commandLine(args.command ?? args.cmd ?? args.CommandLine),
      cwd: within || cwd,
    };
  }
  const path = textAt(
    args,
    'file_path',
    'filePath',
    'path',
    'absolute_path',
    'AbsolutePath',
    'target_file',
    'SearchPath',
  );
  if (READ.test(name) || args.command === 'view') return path ? { kind: 'read', path, cwd } : undefined;
  if (SEARCH.test(name)) return { kind: 'search', pattern: textAt(args, 'pattern', 'query', 'Query') ?? '', path, cwd };
  if (FETCH.test(name))
    return { kind: 'command', id, command: `fetch ${textAt(args, 'url', 'Url', 'prompt') ?? ''}`, cwd };
  if (FINISH.test(name)) return { kind: 'message', text: textAt(args, 'summary') ?? JSON.stringify(args) };
  if (UNSEEN.test(name)) return { kind: 'gap' };
  const call = toolCall(name, args);
  if (call?.kind !== 'edit') return undefined;
  const text = textAt(args, 'old_string', 'old_str', 'oldString', 'TargetContent', 'content', 'file_text', 'input');
  return { kind: 'edit', paths: call.paths, cwd, text: text?.slice(0, MAX_EDIT_TEXT) };
}

/** What a call amounts to. Undefined for a tool that bears on no claim. */
export function useOf(id: string, name: string, args: Payload, cwd: string | undefined): Use | undefined {
  if (POLL.test(name))
    return { polls: String(args.task_id ?? args.bash_id ?? args.shellId ?? args.session_id ?? args.CommandId) };
  const event = eventOf(id, name, args, cwd);
  return event && { event };
}
