import { SERVER_NAME } from '@agent-center/contracts/clients';
import {
  always,
  fieldsOf,
  type Harness,
  type Hook,
  type Origin,
  type Payload,
  textOf,
  type Wait,
} from './harness.ts';

// Codex and Gemini CLI took these shapes from Claude Code.

/** The longest timeout that Codex allows at the end of a session. The hook exits well before it. */
export const TIMEOUT_SECONDS = 3;

export const START_HOOK: Hook = { ...always('started'), isContextFresh: () => true };

export const PROMPT_HOOK: Hook = {
  read: ({ prompt }) => ({ kind: 'prompted', prompt: textOf(prompt) }),
  isContextFresh: () => false,
};

export const POSTING_TOOLS = ['report_activity', 'request_input'];
const POSTING_MATCHER = `^mcp_+${SERVER_NAME}_+(${POSTING_TOOLS.join('|')})$`;

/** Adds the session's `run_id` to the model's own posts. `outputFor` wraps the call's new input. */
export function joiningHook(outputFor: (input: Payload) => object): Hook {
  return {
    ...always('alive'),
    matcher: POSTING_MATCHER,
    isForRuns: true,
    joinRun({ hook_event_name, tool_name, tool_input }, run_id) {
      const input = fieldsOf(tool_input);
      if (!new RegExp(POSTING_MATCHER).test(String(tool_name)) || input.run_id) return undefined;
      return { hookSpecificOutput: { hookEventName: hook_event_name, ...outputFor({ ...input, run_id }) } };
    },
  };
}

export function groupedEntry(timeout: number): Harness['hookEntry'] {
  return (command, matcher) => ({
    ...(matcher && { matcher }),
    hooks: [{ type: 'command', command, timeout }],
  });
}

export function commonOrigin(payload: Payload): Origin {
  return {
    session: textOf(payload.session_id),
    folder: textOf(payload.cwd),
    actor: textOf(payload.agent_id),
    transcript: textOf(payload.transcript_path),
  };
}

export function additionalContext(text: string, eventName: string): object {
  return { hookSpecificOutput: { hookEventName: eventName, additionalContext: text } };
}

export function questionsIn({ tool_input }: Payload): Wait {
  const { questions } = fieldsOf(tool_input);
  const asked = Array.isArray(questions)
    ? questions.flatMap((each) => textOf(fieldsOf(each).question) ?? [])
    : [];
  return { for: 'answer', subject: asked[0], detail: asked.slice(1).join('\n') || undefined };
}

export function permissionIn({ tool_name, tool_input }: Payload): Wait {
  const { description, file_path } = fieldsOf(tool_input);
  // Another tool's `description` may be anything, such as the whole text of a ticket.
  const detail = tool_name === 'Bash' ? description : file_path;
  return { for: 'permission', subject: textOf(tool_name), detail: textOf(detail) };
}
