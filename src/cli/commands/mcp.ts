import { type CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { check, scan } from '../../gate/check.js';
import type { Report } from '../../gate/report.js';
import { readContracts } from '../../gate/validate.js';
import { doneBlock } from '../../report/prompt.js';
import { PLAIN } from '../../report/style.js';
import { renderReport } from '../../report/terminal.js';
import { interruptible } from '../../system/interrupt.js';
import { packageVersion } from '../../system/version.js';
import { EXIT } from '../output.js';

const task = z.string().optional().describe('A task contract (YAML or a Markdown plan) that adds to done.yaml.');
const checks = z
  .array(z.string())
  .optional()
  .describe('Run only the checks with these ids. The others are unverified.');
const commit = z.string().optional().describe('Scan this commit, not the working tree.');

function resultOf(report: Report, guardsOnly: boolean): CallToolResult {
  return {
    content: [{ type: 'text', text: renderReport(report, PLAIN, guardsOnly) }],
    structuredContent: { ...report },
  };
}

/** No tool approves a finding or takes a base or a standing contract: those are a person's to choose. */
function createServer(closing: AbortSignal): McpServer {
  const server = new McpServer({ name: 'donewhen', version: packageVersion() });
  const readOnly = { readOnlyHint: true };
  server.registerTool(
    'contract',
    {
      description: 'What "done" means here: the checks, the criteria and the paths to leave alone.',
      inputSchema: z.strictObject({ task }),
      annotations: readOnly,
    },
    (input) => ({ content: [{ type: 'text', text: doneBlock(readContracts(input).current, 'donewhen check') }] }),
  );
  server.registerTool(
    'check',
    {
      description: 'Runs the checks and guards on the working tree, and gives the verdict: DONE or NOT_DONE.',
      inputSchema: z.strictObject({ task, checks }),
    },
    async (input, context) =>
      resultOf(await check({ ...input, signal: AbortSignal.any([closing, context.mcpReq.signal]) }), false),
  );
  server.registerTool(
    'scan',
    {
      description: 'Looks for weakened tests and checks. Runs no project code.',
      inputSchema: z.strictObject({ commit }),
      annotations: readOnly,
    },
    async (input) => resultOf(await scan(input), true),
  );
  return server;
}

export function mcpCommand(): Promise<number> {
  return interruptible(async (controller) => {
    const { signal } = controller;
    const connection = serveStdio(() => createServer(signal));
    process.stdin.on('close', () => controller.abort());
    await new Promise((resolve) => signal.addEventListener('abort', resolve));
    await connection.close();
    return EXIT.done;
  });
}
