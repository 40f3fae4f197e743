import { join } from 'node:path';
import {
  additionalContext,
  commonOrigin,
  groupedEntry,
  joiningHook,
  PROMPT_HOOK,
  START_HOOK,
  TIMEOUT_SECONDS,
} from './common.ts';
import { abnormalEnd } from './gemini-transcript.ts';
import {
  always,
  fieldsOf,
  type Files,
  type EventDetails,
  type Harness,
  type Payload,
  textOf,
} from './harness.ts';
import { RECENT_MS } from './transcript.ts';

function filesIn(base: string): Files {
  const settings = join(base, '.gemini/settings.json');
  return { mcp: settings, hooks: settings, skills: join(base, '.agents/skills') };
}

function readNotification({ notification_type, details }: Payload): EventDetails | undefined {
  if (notification_type !== 'ToolPermission') return undefined;
  const { type, title, rootCommand, toolName, filePath } = fieldsOf(details);
  if (type === 'ask_user') return { kind: 'waiting', wait: { for: 'answer' } };
  if (type === 'exit_plan_mode')
    return { kind: 'waiting', wait: { for: 'answer', subject: 'Is the plan approved?' } };
  const subject = textOf(rootCommand) ?? textOf(toolName);
  const detail = subject ? undefined : (textOf(filePath) ?? textOf(title));
  return { kind: 'waiting', wait: { for: 'permission', subject, detail } };
}

export const gemini: Harness = {
  id: 'gemini',
  userFiles: (home, setting) => filesIn(setting('GEMINI_CLI_HOME') ?? home),
  projectFiles: filesIn,
  servers: 'mcpServers',
  hookEntry: groupedEntry(TIMEOUT_SECONDS * 1000),
  hooks: {
    SessionStart: START_HOOK,
    BeforeAgent: PROMPT_HOOK,
    Notification: { read: readNotification },
    // BeforeTool is no sign of an answer. It comes before the confirmation, and for calls that are made together,
    // one's may come while another's dialog is open.
    BeforeTool: joiningHook((tool_input) => ({ tool_input })),
    AfterTool: always('working'),
    // This fires after an API error too, and does not say so.
    AfterAgent: {
      read: ({ transcript_path }) =>
        abnormalEnd(transcript_path, Date.now() - RECENT_MS) ?? { kind: 'finished' },
    },
    SessionEnd: { read: ({ reason }) => ({ kind: 'ended', isDeliberate: reason !== 'exit' }) },
  },
  silentEnd: abnormalEnd,
  origin: commonOrigin,
  // Gemini CLI turns < and > into entities. Unless & is escaped first, a signal's escaped text would look like a
  // tag.
  context: (text, eventName) => additionalContext(text.replaceAll('&', '&amp;'), eventName),
  nextSteps: 'Restart Gemini CLI. It starts MCP servers only in a folder that you trust.',
};
