import type { Payload } from '../harness.js';
import { textAt, toolCall } from '../payload.js';
import type { OpenCall, TurnEvent } from './events.js';

type Use = Pick<OpenCall, 'event' | 'alsoReads' | 'polls'>;

export const MAX_EDIT_TEXT = 1000;
const MAX_PATHS = 100;
const SHELL = /^(bash|shell|powershell|(run_)?shell_command|run_command|exec_command|run_terminal_(cmd|command))$/i;
const LISTS = /^(glob|find_by_name)$/i;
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
  if (name === 'Read' && typeof args.file_path === 'string') return { kind: 'read', path: args.file_path, cwd };
  if (SEARCH.test(name)) {
    const [pattern = '', path] = [
      textAt(args, 'pattern', 'query', 'Query'),
      textAt(args, 'path', 'dir_path', 'SearchPath'),
    ];
    return { kind: 'search', pattern, path, cwd };
  }
  if (FETCH.test(name))
    return { kind: 'command', id, command: `fetch ${textAt(args, 'url', 'Url', 'prompt') ?? ''}`, cwd };
  if (FINISH.test(name)) return { kind: 'message', text: textAt(args, 'summary') ?? JSON.stringify(args) };
  return undefined;
}

/** What a call amounts to. Undefined for a tool that bears on no claim. */
export function useOf(id: string, name: string, args: Payload, cwd: string | undefined): Use | undefined {
  if (POLL.test(name))
    return { polls: String(args.task_id ?? args.bash_id ?? args.shellId ?? args.session_id ?? args.CommandId) };
  const event = eventOf(id, name, args, cwd);
  if (event) return { event };
  const call = LISTS.test(name) ? undefined : toolCall(name, args);
  if (call?.kind === 'read') {
    const [path = '.', ...alsoReads] = call.paths.slice(0, MAX_PATHS);
    return { event: { kind: 'read', path, cwd }, alsoReads };
  }
  if (call?.kind !== 'edit') return UNSEEN.test(name) ? { event: { kind: 'gap' } } : undefined;
  const text = textAt(args, 'old_string', 'old_str', 'oldString', 'TargetContent', 'content', 'file_text', 'input');
  return { event: { kind: 'edit', paths: call.paths, cwd, text: text?.slice(0, MAX_EDIT_TEXT) } };
}
