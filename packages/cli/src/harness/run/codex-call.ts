import { POSTING_TOOLS } from '../harnesses/common.ts';
import { fieldsOf, type Payload, textOf } from '../harnesses/harness.ts';
import { Session } from '../hook/session.ts';
import { runIdOf } from '../hook/wording.ts';

/** Codex names the session in each call of a tool, so the bridge can add the `run_id` to the model's own posts. */
export function withCodexRun(params: Payload | undefined): Payload | undefined {
  const { name, arguments: input, _meta } = fieldsOf(params);
  const session = textOf(fieldsOf(fieldsOf(_meta)['x-codex-turn-metadata']).session_id);
  if (!session || !POSTING_TOOLS.includes(String(name)) || fieldsOf(input).run_id) return params;
  // Without the hooks, nothing would name the run or end it.
  if (!Session.of('codex', session).run) return params;
  return { ...params, arguments: { ...fieldsOf(input), run_id: runIdOf({ session }) } };
}
