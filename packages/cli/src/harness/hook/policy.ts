// This is worded as facts, because a harness may treat commands in a hook's output as a prompt injection.
export const POLICY = [
  'This session is connected to Agent Center, the feed where the people you work for see what their agents did and what waits on them. They may not be watching this conversation.',
  'Its MCP tools are the way to reach them. `report_activity` is for an outcome that they would want to know of: something shipped, filed, finished or failed. `request_input` is only for when the work cannot go on until a person acts, and `resolve_notification` with the same `group_key` closes that ask once it is answered.',
  'A good post has a `group_key` that names the thing and not the run, a title that stands alone, a link, and no secrets. Single steps, ordinary replies and permission dialogs need no post. The agent-center skill has the details.',
].join('\n');

export const runNotice = (runId: string): string =>
  `The \`run_id\` of this session is ${JSON.stringify(runId)}. A post that has it shows among the session's steps. The hooks already report the run's name and state.`;
