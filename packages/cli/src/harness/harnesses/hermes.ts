import { join } from 'node:path';
import { TIMEOUT_SECONDS } from './common.ts';
import {
  always,
  fieldsOf,
  type EventDetails,
  type Harness,
  type Hook,
  type Payload,
  textOf,
} from './harness.ts';

const onExtra = (read: Hook['read']): Hook => ({ read: ({ extra }) => read(fieldsOf(extra)) });

/** Hermes reports each failed attempt, and the last one may end the turn with no other event. */
function attemptFailed({
  retryable,
  retry_count,
  max_retries,
  reason,
  error,
}: Payload): EventDetails | undefined {
  const isLast = typeof max_retries === 'number' && Number(retry_count) + 1 >= max_retries;
  if (retryable !== false && !isLast) return undefined;
  return { kind: 'failed', error: textOf(reason), detail: textOf(fieldsOf(error).message) ?? textOf(error) };
}

function turnEnded({ failed, interrupted, turn_exit_reason }: Payload): EventDetails {
  if (interrupted === true) return { kind: 'interrupted' };
  return failed === true ? { kind: 'failed', error: textOf(turn_exit_reason) } : { kind: 'finished' };
}

export const hermes: Harness = {
  id: 'hermes',
  userFiles(home, setting) {
    const folder = setting('HERMES_HOME') ?? join(home, '.hermes');
    const config = join(folder, 'config.yaml');
    return { mcp: config, hooks: config, skills: join(folder, 'skills') };
  },
  servers: 'mcp_servers',
  hookEntry: (command) => ({ command, timeout: TIMEOUT_SECONDS }),
  hooks: {
    // This is the only event that can add context.
    pre_llm_call: {
      ...onExtra(({ user_message }) => ({ kind: 'prompted', prompt: textOf(user_message) })),
      isContextFresh: ({ extra }) => fieldsOf(extra).is_first_turn === true,
    },
    // Tools run side by side, so one's end is no answer to another's approval.
    post_tool_call: { ...always('alive'), isForRuns: true },
    // On Hermes's "smart" surface a model decides on the approval, so no person is waited for.
    pre_approval_request: onExtra(({ surface, description }) =>
      surface === 'smart'
        ? undefined
        : { kind: 'waiting', wait: { for: 'permission', detail: textOf(description) } },
    ),
    post_approval_response: always('working'),
    // Older releases of Hermes lack these two events, so approvals are left to the two above.
    on_human_input_request: onExtra(({ kind, prompt }) =>
      kind === 'approval' ? undefined : { kind: 'waiting', wait: { for: 'answer', subject: textOf(prompt) } },
    ),
    on_human_input_resolved: always('working'),
    api_request_error: onExtra(attemptFailed),
    // Despite its name, this fires at the end of every turn.
    on_session_end: onExtra(turnEnded),
    on_session_finalize: always('ended'),
  },
  // An approval may come with no session id, and a subagent has one of its own.
  origin: ({ session_id, cwd, extra }) => ({
    session: textOf(session_id) ?? textOf(fieldsOf(extra).session_key),
    folder: textOf(cwd),
    isRunless: !textOf(session_id) || fieldsOf(extra).platform === 'subagent',
  }),
  context: (text) => ({ context: text }),
  needsRunNotice: true,
  nextSteps:
    'Restart Hermes, and allow each hook when it asks. For unattended runs, allow them first or set HERMES_ACCEPT_HOOKS=1.',
};
