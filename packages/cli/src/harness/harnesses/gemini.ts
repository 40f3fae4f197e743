import { join } from 'node:path';
import { additionalContext, commonOrigin, groupedEntry, TIMEOUT_SECONDS } from './common.ts';
import {
  always,
  fieldsOf,
  type Files,
  type EventDetails,
  type Harness,
  type Payload,
  textOf,
} from './harness.ts';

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
    SessionStart: always('started'),
    BeforeAgent: always('prompted'),
    Notification: { read: readNotification },
    // BeforeTool is no sign of an answer. It comes before the confirmation, and for calls that are made together,
    // one's may come while another's dialog is open.
    AfterTool: always('working'),
    AfterAgent: always('working'),
    SessionEnd: always('ended'),
  },
  origin: commonOrigin,
  // Gemini CLI turns < and > into entities. Unless & is escaped first, a signal's escaped text would look like a
  // tag.
  context: (text, eventName) => additionalContext(text.replaceAll('&', '&amp;'), eventName),
  nextSteps: 'Restart Gemini CLI. It starts MCP servers only in a folder that you trust.',
};
