import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { codex } from './codex.ts';
import { eventOf } from './harness.ts';

const turn = (fields = {}) => ({
  type: 'turn_context',
  payload: { turn_id: 't2', approval_policy: 'on-request', approvals_reviewer: 'auto_review', ...fields },
});
const output = (text: string) => ({
  type: 'response_item',
  payload: { type: 'function_call_output', output: text },
});
const applied = (approvals_reviewer: string) => ({
  type: 'event_msg',
  payload: {
    type: 'thread_settings_applied',
    thread_settings: { approval_policy: 'on-request', approvals_reviewer },
  },
});
const byUser = turn({ approvals_reviewer: 'user' });

function kindOfRequest(entries: object[], fields = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'agent-center-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const transcript_path = join(folder, 'rollout.jsonl');
  writeFileSync(transcript_path, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
  const request = { hook_event_name: 'PermissionRequest', session_id: 's', turn_id: 't2', tool_name: 'Bash' };
  return eventOf(codex, { ...request, transcript_path, ...fields })?.kind;
}

test.for<[string, object[]]>([
  ['automatic review', [turn({ turn_id: 't1', approvals_reviewer: 'user' }), applied('user'), turn()]],
  ['settings that repeat it', [turn(), applied('auto_review')]],
  ['its earlier name', [turn({ approvals_reviewer: 'guardian_subagent' })]],
  ['a granular policy', [turn({ approval_policy: { granular: { rules: true } } })]],
  ['a long turn', [turn(), output('é'.repeat(1_000_000))]],
])('a permission request is no wait with %s', ([, entries]) => {
  expect(kindOfRequest(entries)).toBeUndefined();
});

test.for<[string, object[], object?]>([
  ['the user as the reviewer', [turn({ turn_id: 't1' }), byUser]],
  ['a policy that is never reviewed', [turn({ approval_policy: 'untrusted' })]],
  ["only another turn's settings", [turn({ turn_id: 't1' })]],
  ['a change to the user during the turn', [turn(), applied('user')]],
  ['a change from the user, which may apply only to the next turn', [byUser, applied('auto_review')]],
  ['output that quotes such settings', [byUser, output(JSON.stringify(turn()))]],
  ["an app's tool", [turn()], { tool_name: 'mcp__codex_apps__calendar_create' }],
  ['no transcript', [turn()], { transcript_path: null }],
])('a permission request is a wait with %s', ([, entries, fields]) => {
  expect(kindOfRequest(entries, fields)).toBe('waiting');
});
