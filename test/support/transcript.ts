// Rows as Claude Code writes them.
const CWD = '/home/user/project';

const row = (type: string, content: unknown, more = {}) => ({
  type,
  message: { role: type, content },
  cwd: CWD,
  ...more,
});

export const jsonl = (rows: unknown[]) => rows.map((one) => `${JSON.stringify(one)}\n`).join('');
export const user = (text: string) => row('user', text);
export const say = (text: string) => row('assistant', [{ type: 'text', text }]);
export const use = (id: string, name: string, input: object) =>
  row('assistant', [{ type: 'tool_use', id, name, input }]);
export const result = (id: string, content: string, more = {}) =>
  row('user', [{ type: 'tool_result', tool_use_id: id, content, ...more }]);
export const answer = (id: string, toolUseResult: object) => ({ ...result(id, ''), toolUseResult });

export const bash = (command: string, output = '', exit = 0) => [
  use('call', 'Bash', { command }),
  result('call', exit ? `Exit code ${exit}\n${output}` : output, { is_error: exit !== 0 }),
];
export const edit = (path: string) => [
  use('call', 'Edit', { file_path: `${CWD}/${path}` }),
  result('call', 'Updated.'),
];
