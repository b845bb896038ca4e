import { groupedEntry } from './claude-style.js';
import type { Harness } from './harness.js';
import { objectAt, textAt, textsAt, toolCall } from './payload.js';
import { lastRow } from './transcript-tail.js';

export const antigravity: Harness = {
  id: 'antigravity',
  name: 'Antigravity',
  signs: ['.agents/hooks.json', '.agents/rules', '.antigravity'],
  shellVariables: ['ANTIGRAVITY_AGENT'],
  hidesReceipts: true,
  instructionFile: 'AGENTS.md',
  hooks: {
    format: 'json',
    file: '.agents/hooks.json',
    under: 'donewhen',
    entry: (entry) =>
      entry.matcher ? groupedEntry(entry) : { type: 'command', command: entry.command, timeout: entry.timeoutSeconds },
    timeoutOf: ({ timeout = 30 }) => Number(timeout),
  },
  // No hook before a tool: it has no neutral answer, and where donewhen is missing it would deny every call.
  bindings: [
    { event: 'prompt', native: 'PreInvocation' },
    {
      event: 'post-tool',
      native: 'PostToolUse',
      matcher: 'run_command|write_to_file|replace_file_content|multi_replace_file_content',
    },
    { event: 'stop', native: 'Stop' },
  ],
  readBinding: { event: 'post-tool', native: 'PostToolUse', matcher: 'view_file|grep_search' },
  read(payload) {
    const call = objectAt(payload, 'toolCall');
    const lastResponse = (patient: boolean): string | undefined =>
      textAt(lastRow(textAt(payload, 'transcriptPath'), /"PLANNER_RESPONSE"/, patient) ?? {}, 'content');
    return {
      sessionId: textAt(payload, 'conversationId'),
      folders: [...textsAt(payload, 'workspacePaths'), ...textsAt(payload, 'cwd')],
      prompt: textAt(payload, 'lastUserInput'),
      repeats: true,
      tool: toolCall(textAt(call, 'name'), objectAt(call, 'args')),
      transcript: textAt(payload, 'transcriptPath'),
      finalMessage: (_, patient) => textAt(payload, 'finalModelOutput') || lastResponse(patient),
      // The word for a normal end differs between versions, so it is the abnormal ones that are listed.
      aborted:
        Boolean(payload.error) || /error|cancel|abort|interrupt|max_/i.test(textAt(payload, 'terminationReason') ?? ''),
      background: payload.fullyIdle === false ? [{ id: '', shell: false }] : [],
    };
  },
  reply({ refuse, toAgent: reason, toPerson: stderr }, event) {
    if (event === 'stop') return { json: refuse ? { decision: 'continue', reason } : { decision: 'stop' }, stderr };
    // "allow" would skip the person's permission prompt.
    if (event === 'pre-tool') return { json: refuse ? { decision: 'deny', reason } : { decision: 'ask' }, stderr };
    return { json: event === 'prompt' && reason ? { injectSteps: [{ ephemeralMessage: reason }] } : {}, stderr };
  },
  sampleStop: (folder, conversationId) => ({
    conversationId,
    workspacePaths: [folder],
    terminationReason: 'model_stop',
    fullyIdle: true,
  }),
  obstacles: (read) => [
    ...(objectAt(read('.agents/hooks.json'), 'donewhen').enabled === false
      ? [{ problem: '.agents/hooks.json sets "enabled": false for donewhen', fix: 'Remove that key.' }]
      : []),
    {
      problem: 'Antigravity drops a hooks.json that has any invalid value',
      fix: 'See that agy -p /hooks lists donewhen.',
      sometimes: true,
    },
  ],
  headless: {
    program: ['agy'],
    start: (prompt) => ['-p', prompt],
    resume: (prompt) => ['--continue', '-p', prompt],
  },
};
