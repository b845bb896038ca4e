/** OpenCode has no command hooks. This plugin passes its events to ours, and acts on the answers. */
export function pluginSource(launcher: string): string {
  return `// Written by donewhen init; donewhen uninstall removes it.
import { exec } from 'node:child_process';

const STOP = ${JSON.stringify(`${launcher} hook opencode stop`)};

// A message as the hook reads it. Only a command's output is evidence, and only its ends.
const ends = (text) => (text?.length > 16000 ? \`\${text.slice(0, 4000)}\\n…\\n\${text.slice(-12000)}\` : text);
const trim = ({ type, text, synthetic, tool, callID, state: { status, input, output, metadata } = {} }) =>
  type === 'tool'
    ? { type, tool, callID, state: { status, input: { ...input, content: undefined }, output: tool === 'bash' ? ends(output) : '', metadata: { exit: metadata?.exit, truncated: metadata?.truncated } } }
    : { type, synthetic, text: type === 'text' ? text : undefined };
const rowOf = ({ info, parts }) => \`\${JSON.stringify({ info: { role: info.role, path: info.path }, parts: parts.map(trim) })}\\n\`;

export const Donewhen = async ({ client, directory }) => {
  // A subagent's work counts towards the session that started it.
  const parents = new Map();
  const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id)) : id);

  // Any failure, a missing donewhen included, is an empty answer.
  const ask = async (event, id, payload) => {
    const answer = await new Promise((resolve) => {
      const child = exec(STOP.replace(/stop$/, event), { cwd: directory, timeout: 600000 }, (_, stdout) => resolve(stdout));
      child.stdin.on('error', () => {}).end(JSON.stringify({ ...payload, directory, sessionID: rootOf(id), subagent: parents.has(id) }));
    }).then(JSON.parse).catch(() => ({}));
    if (answer.toPerson) client.tui.showToast({ body: { message: answer.toPerson, variant: 'info', duration: 15000 } }).catch(() => {});
    return answer;
  };

  const stop = async (id) => {
    const { data = [] } = await client.session.messages({ path: { id } });
    const { info = {}, parts = [] } = data.at(-1) ?? {};
    const { refuse, toAgent: text } = await ask('stop', id, { info, parts: parts.filter((part) => part.type === 'text'), rows: data.map(rowOf).join('') });
    const model = info.modelID && { providerID: info.providerID, modelID: info.modelID };
    if (refuse) await client.session.prompt({ path: { id }, body: { agent: info.agent, model, parts: [{ type: 'text', text }] } });
  };

  return {
    'chat.message': async (input, output) => {
      const { toAgent: text } = await ask('prompt', input.sessionID, { input, output });
      const [first] = output.parts;
      if (text && first) output.parts.push({ id: \`\${first.id}dw\`, messageID: first.messageID, sessionID: first.sessionID, type: 'text', text, synthetic: true });
    },
    'tool.execute.before': async (input, output) => {
      const { refuse, toAgent } = await ask('pre-tool', input.sessionID, { input, output });
      if (refuse) throw new Error(toAgent);
    },
    'tool.execute.after': async (input, output) => {
      const { toAgent } = await ask('post-tool', input.sessionID, { input });
      if (toAgent) output.output += \`\\n\\n\${toAgent}\`;
    },
    event: async ({ event: { type, properties } }) => {
      if (type === 'session.created' && properties.info.parentID) parents.set(properties.info.id, properties.info.parentID);
      if (type === 'session.idle' && !parents.has(properties.sessionID)) await stop(properties.sessionID);
    },
  };
};
`;
}
