// A scripted model on loopback. It speaks the Anthropic, OpenAI Responses, OpenAI chat and Gemini protocols.
import { createServer } from 'node:http';

export type Step =
  | { say: string }
  | { shell: string }
  | { write: [path: string, content: string] }
  | { tool: string; args: object | string };
type Call = { tool: string; args: object | string };
export type Tools = { shell(command: string): Call; write(path: string, content: string): Call };
type Turn = { say?: string; tool?: string; args?: object | string };

function anthropic({ say, tool, args }: Turn, body, id: string) {
  const usage = { input_tokens: 10, output_tokens: 1 };
  const block = tool ? { type: 'tool_use', id: `toolu_${id}`, name: tool, input: {} } : { type: 'text', text: '' };
  const delta = tool
    ? { type: 'input_json_delta', partial_json: JSON.stringify(args) }
    : { type: 'text_delta', text: say };
  return [
    {
      type: 'message_start',
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model, content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

// Codex's default model reaches every tool through a JavaScript `exec` tool.
function responses({ say, tool, args }: Turn, _, id: string) {
  const item = tool
    ? {
        type: 'custom_tool_call',
        call_id: `call_${id}`,
        name: 'exec',
        input: `text(await tools.${tool}(${JSON.stringify(args)}));`,
      }
    : { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text: say }] };
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage: { input_tokens: 10, output_tokens: 1, total_tokens: 11 } } },
  ];
}

function chat({ say, tool, args }: Turn, body, id: string) {
  const call = {
    index: 0,
    id: `call_${id}`,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(args) },
  };
  const message = { role: 'assistant', content: say ?? null, tool_calls: tool && [call] };
  const finish_reason = tool ? 'tool_calls' : 'stop';
  const base = {
    id,
    created: 1,
    model: body.model,
    usage: { prompt_tokens: 10, completion_tokens: 1, total_tokens: 11 },
  };
  if (!body.stream) return { ...base, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }] };
  const chunk = (choice) => ({ ...base, object: 'chat.completion.chunk', choices: [{ index: 0, ...choice }] });
  return [chunk({ delta: message, finish_reason: null }), chunk({ delta: {}, finish_reason }), '[DONE]'];
}

function gemini({ say, tool, args }: Turn) {
  const part = tool ? { functionCall: { name: tool, args } } : { text: say };
  const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 1, totalTokenCount: 11 };
  return { candidates: [{ index: 0, content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata };
}

const PROTOCOLS = {
  '/v1/messages': anthropic,
  '/v1/responses': responses,
  '/chat/completions': chat,
  ':streamGenerateContent': (turn: Turn) => [gemini(turn)],
  ':generateContent': gemini,
};

const textsIn = (value): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(textsIn);
const toolNames = (tool): string[] =>
  tool
    ? ((tool.functionDeclarations ?? tool.tools)?.flatMap(toolNames) ?? [tool.function?.name ?? tool.name ?? tool.type])
    : [];
const isModels = (item) => ['assistant', 'model'].includes(item.role) || /_call$/.test(item.type ?? '');

/** `isScripted` picks the requests that take a step although they offer no tools. */
export async function startModel(script: Step[], tools: Tools, isScripted = (_text: string) => false) {
  /** All the text of every request, and the names of the tools that it offered. */
  const requests: { text: string; model?: string; tools: string[] }[] = [];
  /** What the model had been told since its last turn, when it took each step. */
  const told: string[] = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString() || '{}');
    const [, protocol] = Object.entries(PROTOCOLS).find(([ending]) => request.url.split('?')[0].endsWith(ending)) ?? [];
    if (!protocol) return response.writeHead(404).end('{}');

    // Requests for a title or a summary offer no tools, and take no step.
    const offered = [body.tools, ...(Array.isArray(body.input) ? body.input.map((item) => item.tools) : [])].flat();
    const text = textsIn(body).join('\n');
    requests.push({ text, model: body.model, tools: offered.flatMap(toolNames) });
    const isMain = isScripted(text) || offered.some((tool) => tool && tool.functionDeclarations?.length !== 0);
    const step = isMain ? (script[told.length] ?? { say: 'The script has run out.' }) : { say: 'A title' };
    const items = body.messages ?? body.input ?? body.contents;
    if (isMain) told.push(textsIn(items.slice(items.findLastIndex(isModels) + 1)).join('\n'));

    const turn = 'shell' in step ? tools.shell(step.shell) : 'write' in step ? tools.write(...step.write) : step;
    const answer = protocol(turn, body, `${Date.now()}${told.length}`);
    if (!Array.isArray(answer))
      return response.setHeader('content-type', 'application/json').end(JSON.stringify(answer));
    const events = answer.map(
      (event) =>
        `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`,
    );
    response.setHeader('content-type', 'text/event-stream').end(events.join(''));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    told,
    requests,
    close: () => void server.close().closeAllConnections(),
  };
}
