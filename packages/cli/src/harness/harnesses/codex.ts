import { join } from 'node:path';
import { isReviewedAutomatically } from './codex-transcript.ts';
import {
  additionalContext,
  commonOrigin,
  groupedEntry,
  permissionIn,
  questionsIn,
  TIMEOUT_SECONDS,
} from './common.ts';
import { always, type Files, type Harness } from './harness.ts';

const QUESTION_TOOL = 'request_user_input';

function filesIn(base: string, folder = join(base, '.codex')): Files {
  return {
    mcp: join(folder, 'config.toml'),
    hooks: join(folder, 'hooks.json'),
    skills: join(base, '.agents/skills'),
  };
}

export const codex: Harness = {
  id: 'codex',
  userFiles: (home, setting) => filesIn(home, setting('CODEX_HOME')),
  projectFiles: filesIn,
  servers: 'mcp_servers',
  hookEntry: groupedEntry(TIMEOUT_SECONDS),
  hooks: {
    SessionStart: always('started'),
    UserPromptSubmit: always('prompted'),
    PermissionRequest: {
      read: (payload) =>
        isReviewedAutomatically(payload) ? undefined : { kind: 'waiting', wait: permissionIn(payload) },
    },
    PreToolUse: {
      matcher: QUESTION_TOOL,
      read: (payload) =>
        payload.tool_name === QUESTION_TOOL ? { kind: 'waiting', wait: questionsIn(payload) } : undefined,
    },
    PostToolUse: always('working'),
    SubagentStop: always('working'),
    Interrupt: always('working'),
    Stop: always('working'),
    SessionEnd: always('ended'),
  },
  origin: commonOrigin,
  context: additionalContext,
  // Codex accepts about 10,000 bytes of context, including the policy, and a character may take three bytes.
  surfaceChars: 3000,
  nextSteps: 'Restart Codex, and trust the new hooks in /hooks: until then it skips them.',
};
