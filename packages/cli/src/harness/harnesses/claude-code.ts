import { join } from 'node:path';
import { interruption, lastFailure } from './claude-transcript.ts';
import {
  additionalContext,
  commonOrigin,
  groupedEntry,
  joiningHook,
  permissionIn,
  PROMPT_HOOK,
  questionsIn,
  START_HOOK,
  TIMEOUT_SECONDS,
} from './common.ts';
import {
  always,
  type EventDetails,
  fieldsOf,
  type Harness,
  type Payload,
  textOf,
  type Wait,
} from './harness.ts';

/** Unlike a background shell, which may be a server, these finish and then wake the session. */
const SUBAGENT_TASKS: unknown[] = ['subagent', 'workflow'];

function waitIn(payload: Payload): Wait {
  if (payload.tool_name === 'AskUserQuestion') return questionsIn(payload);
  if (payload.tool_name === 'ExitPlanMode') return { for: 'answer', subject: 'Is the plan approved?' };
  return permissionIn(payload);
}

function readNotification({ notification_type, message }: Payload): EventDetails | undefined {
  switch (notification_type) {
    case 'permission_prompt':
      return { kind: 'overdue' };
    case 'elicitation_dialog':
    case 'elicitation_url_dialog':
      return { kind: 'waiting', wait: { for: 'answer', detail: textOf(message) } };
    case 'idle_prompt':
      return { kind: 'idle' };
    default:
      return undefined;
  }
}

export const claudeCode: Harness = {
  id: 'claude-code',
  userFiles(home, setting) {
    const moved = setting('CLAUDE_CONFIG_DIR');
    const folder = moved ?? join(home, '.claude');
    return {
      mcp: join(moved ?? home, '.claude.json'),
      hooks: join(folder, 'settings.json'),
      skills: join(folder, 'skills'),
    };
  },
  projectFiles: (project) => ({
    mcp: join(project, '.mcp.json'),
    hooks: join(project, '.claude/settings.json'),
    skills: join(project, '.claude/skills'),
  }),
  servers: 'mcpServers',
  hookEntry: groupedEntry(TIMEOUT_SECONDS),
  hooks: {
    SessionStart: START_HOOK,
    UserPromptSubmit: PROMPT_HOOK,
    // This also fires when no person is asked. A Notification follows only once a dialog has been open for a
    // while.
    PermissionRequest: { read: (payload) => ({ kind: 'pending', wait: waitIn(payload) }) },
    Notification: { read: readNotification },
    // With no decision in the output, the call still needs whatever permission it did.
    PreToolUse: joiningHook((updatedInput) => ({ updatedInput })),
    PostToolUse: always('working'),
    PostToolUseFailure: {
      read: ({ is_interrupt }) => ({ kind: is_interrupt === true ? 'interrupted' : 'working' }),
    },
    SubagentStop: always('working'),
    Stop: {
      read: ({ background_tasks }) => ({
        kind: 'finished',
        hasSubagents: Object.values(fieldsOf(background_tasks)).some((task) =>
          SUBAGENT_TASKS.includes(fieldsOf(task).type),
        ),
      }),
    },
    StopFailure: {
      read: ({ error, error_details, last_assistant_message }) => ({
        kind: 'failed',
        error: textOf(error),
        detail: textOf(last_assistant_message) ?? textOf(error_details),
      }),
    },
    // `claude -p` kills its StopFailure hook as it exits, and waits only for this one.
    SessionEnd: {
      read: ({ transcript_path, reason }) => ({
        kind: 'ended',
        failure: lastFailure(transcript_path),
        isDeliberate: reason !== 'other',
      }),
    },
  },
  // Newer versions have an Interrupt event, but older ones stop at a warning if the settings name it.
  silentEnd: interruption,
  // Cursor and VS Code also run these hooks, and need not have the tools that the policy names.
  origin: (payload) =>
    payload.cursor_version || payload.source === 'new' ? undefined : commonOrigin(payload),
  context: additionalContext,
  minimumVersion: {
    program: 'claude',
    version: '2.1.233',
    because: 'Before that, a wait in Claude Desktop, VS Code or the Agent SDK raises no ask.',
  },
  nextSteps: 'Restart Claude Code. It starts MCP servers only in a folder that you trust.',
};
