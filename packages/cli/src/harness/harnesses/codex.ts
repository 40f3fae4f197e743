import { join } from 'node:path';
import { isReviewedAutomatically, lastFailure } from './codex-transcript.ts';
import {
  additionalContext,
  commonOrigin,
  groupedEntry,
  permissionIn,
  PROMPT_HOOK,
  questionsIn,
  START_HOOK,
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
    SessionStart: START_HOOK,
    UserPromptSubmit: PROMPT_HOOK,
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
    Interrupt: always('interrupted'),
    Stop: always('finished'),
    SessionEnd: { read: ({ transcript_path }) => ({ kind: 'ended', failure: lastFailure(transcript_path) }) },
  },
  silentEnd(transcript, since) {
    const failure = lastFailure(transcript, since);
    return failure && { kind: 'failed', ...failure };
  },
  sharesProcess: true,
  origin: commonOrigin,
  context: additionalContext,
  // Codex accepts about 10,000 bytes of context, including the policy, and a character may take three bytes.
  surfaceChars: 3000,
  nextSteps: 'Restart Codex, and trust the new hooks in /hooks: until then it skips them.',
};
