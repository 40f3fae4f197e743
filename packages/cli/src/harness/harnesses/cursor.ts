import { join } from 'node:path';
import { TIMEOUT_SECONDS } from './common.ts';
import { always, fieldsOf, type Files, type Harness, textOf } from './harness.ts';

function filesIn(base: string): Files {
  return {
    mcp: join(base, '.cursor/mcp.json'),
    hooks: join(base, '.cursor/hooks.json'),
    skills: join(base, '.agents/skills'),
  };
}

/** Cursor has no event for a dialog that is waiting, so only the model can raise an ask. */
export const cursor: Harness = {
  id: 'cursor',
  userFiles: filesIn,
  projectFiles: filesIn,
  servers: 'mcpServers',
  serverFields: { type: 'stdio' },
  hookFileFields: { version: 1 },
  hookEntry: (command) => ({ command, timeout: TIMEOUT_SECONDS }),
  hooks: {
    sessionStart: always('started'),
    // Cursor's prompt hook cannot add context, so context is added after each tool call.
    postToolUse: always('prompted'),
    stop: { read: ({ status }) => ({ kind: status === 'error' ? 'failed' : 'working' }) },
  },
  origin: ({ conversation_id, session_id, workspace_roots }) => ({
    session: textOf(conversation_id) ?? textOf(session_id),
    folder: textOf(fieldsOf(workspace_roots)[0]),
  }),
  context: (text) => ({ additional_context: text }),
  appendsInput: true,
  // The editor does not wait for sessionStart, and drops its output if the conversation is not ready for it.
  mayDropStartContext: true,
  nextSteps: 'Restart Cursor, and switch the agent-center server on in its MCP settings.',
};
