// What each harness sends to a hook, written from its documentation. The commands hold a secret.

const COMMAND = 'deploy --password hunter2';

const common = (hook_event_name, fields = {}) => ({
  session_id: 'abc123',
  transcript_path: '/home/dev/transcript.jsonl',
  cwd: '/home/dev/my shop',
  hook_event_name,
  ...fields,
});
const bash = { tool_name: 'Bash', tool_input: { command: COMMAND, description: 'Deploy the shop' } };

const cursor = (hook_event_name, fields = {}) => ({
  conversation_id: 'abc123',
  generation_id: 'g1',
  hook_event_name,
  cursor_version: '2.4.0',
  workspace_roots: ['/home/dev/my shop'],
  ...fields,
});

const hermes = (hook_event_name, extra = {}) => ({
  hook_event_name,
  session_id: 'abc123',
  cwd: '/home/dev/my shop',
  extra,
});

const additionalContext = (output, { hook_event_name }) =>
  output.hookSpecificOutput.hookEventName === hook_event_name && output.hookSpecificOutput.additionalContext;

/** `calm` is a turn in which nobody is wanted, from the first event that can add context. `ask` is the title that `waits` should raise. */
export const PAYLOADS = {
  'claude-code': {
    start: common('SessionStart', { source: 'startup' }),
    contextIn: additionalContext,
    calm: [
      common('UserPromptSubmit', { prompt: 'Ship it' }),
      common('PermissionRequest', bash),
      common('PostToolUse', bash),
      common('Stop', { last_assistant_message: 'Shall I go on?', stop_hook_active: false }),
      common('Notification', {
        notification_type: 'idle_prompt',
        message: 'Claude is waiting for your input',
      }),
    ],
    waits: [
      common('PermissionRequest', bash),
      common('Notification', {
        notification_type: 'permission_prompt',
        message: 'Claude needs your permission',
      }),
    ],
    ask: 'my shop: Claude Code needs permission to use Bash',
    goesOn: common('PostToolUse', bash),
    dies: common('StopFailure', { error: 'rate_limit', error_details: '429 Too Many Requests' }),
  },
  codex: {
    start: common('SessionStart', { source: 'startup' }),
    contextIn: additionalContext,
    calm: [
      common('UserPromptSubmit', { prompt: 'Ship it', turn_id: 't1' }),
      common('Stop', { last_assistant_message: null, stop_hook_active: false }),
    ],
    waits: [common('PermissionRequest', { ...bash, turn_id: 't1' })],
    ask: 'my shop: Codex needs permission to use Bash',
    goesOn: common('PostToolUse', bash),
  },
  cursor: {
    start: cursor('sessionStart'),
    contextIn: (output) => output.additional_context,
    calm: [
      cursor('postToolUse', { tool_name: 'Shell' }),
      cursor('stop', { status: 'completed' }),
      cursor('stop', { status: 'aborted' }),
    ],
    dies: cursor('stop', { status: 'error' }),
  },
  gemini: {
    start: common('SessionStart', { source: 'startup' }),
    contextIn: additionalContext,
    calm: [common('BeforeAgent', { prompt: 'Ship it' }), common('AfterAgent', { prompt_response: 'Done?' })],
    waits: [
      common('Notification', {
        notification_type: 'ToolPermission',
        message: 'Tool Shell requires execution',
        details: { type: 'exec', title: 'Confirm', command: COMMAND, rootCommand: 'deploy' },
      }),
    ],
    ask: 'my shop: Gemini CLI needs permission to use deploy',
    goesOn: common('AfterTool', { tool_name: 'run_shell_command' }),
  },
  hermes: {
    start: hermes('pre_llm_call', { user_message: 'Ship it', is_first_turn: true }),
    contextIn: (output) => output.context,
    calm: [
      hermes('pre_llm_call', { user_message: 'And again', is_first_turn: false }),
      hermes('api_request_error', { retryable: true, retry_count: 0, max_retries: 3 }),
      hermes('on_session_end', { completed: true, failed: false, interrupted: false }),
    ],
    waits: [hermes('pre_approval_request', { command: COMMAND, description: 'A deploy', surface: 'cli' })],
    ask: 'my shop: Hermes needs permission',
    goesOn: hermes('post_approval_response', { choice: 'once' }),
    dies: hermes('on_session_end', { completed: false, failed: true, interrupted: false }),
  },
};

export const QUESTION = common('PermissionRequest', {
  tool_name: 'AskUserQuestion',
  tool_input: { questions: [{ question: 'Which region?' }] },
});
