import type { Harness } from './harness.js';
import { pluginSource } from './opencode-plugin.js';
import { objectAt, partsAt, textAt, textsAt, toolCall } from './payload.js';

export const opencode: Harness = {
  id: 'opencode',
  name: 'OpenCode',
  signs: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  shellVariables: ['OPENCODE'],
  instructionFile: 'AGENTS.md',
  hooks: { format: 'module', file: '.opencode/plugins/donewhen.js', source: pluginSource },
  bindings: [
    { event: 'prompt', native: 'chat.message' },
    { event: 'pre-tool', native: 'tool.execute.before' },
    { event: 'post-tool', native: 'tool.execute.after' },
    { event: 'stop', native: 'session.idle' },
  ],
  afterInstall: 'opencode run exits before a send-back arrives. For headless work use donewhen run opencode.',
  read(payload) {
    const [input, output, info] = [objectAt(payload, 'input'), objectAt(payload, 'output'), objectAt(payload, 'info')];
    const properties = objectAt(objectAt(payload, 'event'), 'properties');
    return {
      sessionId: [payload, input, properties].map((part) => textAt(part, 'sessionID')).find(Boolean),
      folders: textsAt(payload, 'directory'),
      // `opencode run` puts quotes round a prompt that has spaces.
      prompt: partsAt(output, 'parts').replace(/^"([\s\S]*)"$/, '$1'),
      automatic: payload.subagent === true,
      tool: toolCall(textAt(input, 'tool'), objectAt({ ...input, ...output }, 'args')),
      finalMessage: () => partsAt(payload, 'parts'),
      transcriptRows: textAt(payload, 'rows'),
      planning: () => info.agent === 'plan',
      aborted: info.error !== undefined,
    };
  },
  reply: (answer) => (answer.toAgent || answer.toPerson ? { json: answer } : {}),
  sampleStop: (directory, sessionID) => ({ directory, sessionID }),
  obstacles: () => [
    {
      problem: 'opencode run exits before a send-back arrives, and --pure loads no plugin',
      fix: 'For headless work use donewhen run opencode.',
      sometimes: true,
    },
  ],
  headless: {
    program: ['opencode', 'run'],
    start: (prompt) => [prompt],
    resume: (prompt) => ['-c', prompt],
  },
};
