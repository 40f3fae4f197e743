import { join } from 'node:path';
import { PROMPT_HOOK, START_HOOK, TIMEOUT_SECONDS } from './common.ts';
import {
  always,
  type EventDetails,
  fieldsOf,
  type Files,
  type Harness,
  type Payload,
  textOf,
} from './harness.ts';

function filesIn(base: string): Files {
  return {
    mcp: join(base, '.cursor/mcp.json'),
    hooks: join(base, '.cursor/hooks.json'),
    skills: join(base, '.agents/skills'),
  };
}

function readStop({ status }: Payload): EventDetails {
  if (status === 'error') return { kind: 'failed' };
  return { kind: status === 'aborted' ? 'interrupted' : 'finished' };
}

function readEnd({ reason, error_message }: Payload): EventDetails {
  if (reason === 'error') return { kind: 'ended', failure: { detail: textOf(error_message) } };
  return { kind: 'ended', isDeliberate: reason !== 'window_close' };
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
    sessionStart: START_HOOK,
    beforeSubmitPrompt: { read: PROMPT_HOOK.read, isForRuns: true },
    // Cursor's prompt hook cannot add context, so context is added after each tool call.
    postToolUse: { ...always('working'), isContextFresh: () => false },
    stop: { read: readStop },
    sessionEnd: { read: readEnd, isForRuns: true },
  },
  origin: ({ conversation_id, session_id, workspace_roots }) => ({
    session: textOf(conversation_id) ?? textOf(session_id),
    folder: textOf(fieldsOf(workspace_roots)[0]),
  }),
  context: (text) => ({ additional_context: text }),
  needsRunNotice: true,
  appendsInput: true,
  // The editor does not wait for sessionStart, and drops its output if the conversation is not ready for it.
  mayDropStartContext: true,
  nextSteps: 'Restart Cursor, and switch the agent-center server on in its MCP settings.',
};
