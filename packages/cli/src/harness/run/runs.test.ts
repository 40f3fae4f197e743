import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { check, SentRunReport } from '@agent-center/contracts';
import type { HarnessId } from '@agent-center/contracts/clients';
import { beforeEach, expect, test, vi } from 'vitest';
import { eventOf, type Payload } from '../harnesses/harness.ts';
import { HARNESSES } from '../harnesses/index.ts';
import type { FeedChanges } from '../hook/pending-post.ts';
import { recordEvent } from '../hook/record-event.ts';
import { Session } from '../hook/session.ts';
import type { RunSettings } from './session-run.ts';

const MINUTE = 60_000;
let home: string;

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'agent-center-test-'));
  vi.stubEnv('AGENT_CENTER_HOME', home);
  vi.useFakeTimers({ toFake: ['Date'] });
  return () => {
    vi.useRealTimers();
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  };
});

/** Fires a session's hooks, each with the fields wherever its harness puts them, and returns what would be sent. */
function sessionOf(id: HarnessId, settings: Partial<RunSettings> = {}, session_id = 'abc123') {
  const place = { session_id, cwd: '/src/shop', workspace_roots: ['/src/shop'] };
  return (hook_event_name: string, fields: Payload = {}): FeedChanges | undefined => {
    const event = eventOf(HARNESSES[id], { ...place, hook_event_name, ...fields, extra: fields });
    const session = Session.of(id, session_id);
    const changes = event && recordEvent(HARNESSES[id], event, session, { hasTaskWords: true, ...settings });
    if (changes?.report) expect(check(SentRunReport, changes.report).errors).toBeUndefined();
    return changes;
  };
}

/** Each harness's events for a prompt, a tool call, a turn's end and the session's end. */
const EVENTS: [HarnessId, string, string, string, string][] = [
  ['claude-code', 'UserPromptSubmit', 'PostToolUse', 'Stop', 'SessionEnd'],
  ['codex', 'UserPromptSubmit', 'PostToolUse', 'Stop', 'SessionEnd'],
  ['cursor', 'beforeSubmitPrompt', 'postToolUse', 'stop', 'sessionEnd'],
  ['gemini', 'BeforeAgent', 'AfterTool', 'AfterAgent', 'SessionEnd'],
  ['hermes', 'pre_llm_call', 'post_tool_call', 'on_session_end', 'on_session_finalize'],
];
const typed = (prompt: string): Payload => ({ prompt, user_message: prompt });

test.for(EVENTS)(
  'a session of %s is a run, and its turn ends with no ask',
  ([id, prompt, tool, stop, end]) => {
    const fire = sessionOf(id);
    const name = 'shop #6ca1: Fix the cart';

    expect(fire(prompt, typed('Fix the cart'))?.report).toEqual({
      run_id: 'abc123',
      name,
      state: 'working',
      folder: '/src/shop',
      expect_again_in: 1200,
      at: new Date().toISOString(),
    });
    expect(fire(tool)).toBeUndefined();

    vi.advanceTimersByTime(3 * MINUTE);
    expect(fire(tool)?.report).toMatchObject({ state: 'working', expect_again_in: 1200 });
    expect(fire(tool)).toBeUndefined();

    expect(fire(stop)).toMatchObject({
      report: { state: 'waiting', detail: 'Your turn', expect_again_in: undefined },
      card: undefined,
      yourTurn: undefined,
    });
    expect(fire(prompt, typed('Add a test'))?.report).toMatchObject({ name, detail: 'Add a test' });
    fire(stop);
    expect(fire(end)?.report).toMatchObject({ name, state: 'done' });
    expect(fire(end)).toBeUndefined();
  },
);

test.for(EVENTS)(
  'a long turn of %s raises an ask, until the next prompt or the end',
  ([id, prompt, , stop, end]) => {
    const fire = sessionOf(id, { yourTurnAfterMs: MINUTE });
    fire(prompt, typed('Fix the cart'));
    expect(fire(stop)?.yourTurn).toBeUndefined();

    for (const [next, fields] of [
      [prompt, typed('Go on')],
      [end, {}],
    ] as const) {
      fire(prompt, typed('Go on'));
      vi.advanceTimersByTime(4 * MINUTE);
      const { post, ask } = fire(stop)?.yourTurn ?? {};
      expect(post).toMatchObject({ category: 'attention', priority: 'high', run_id: 'abc123' });
      expect(post?.title).toMatch(/^shop #6ca1: .* finished after 4m\. Your turn$/);
      // Hooks that are installed twice fire twice.
      expect(fire(stop)).toBeUndefined();
      expect(fire(next, fields)?.answered).toContain(ask);
    }
  },
);

test.for<[HarnessId, string, Payload]>([
  ['claude-code', 'Notification', { notification_type: 'idle_prompt' }],
  ['claude-code', 'PostToolUseFailure', { is_interrupt: true }],
  ['codex', 'Interrupt', {}],
  ['cursor', 'stop', { status: 'aborted' }],
  ['hermes', 'on_session_end', { interrupted: true, failed: true }],
])('an interrupted turn of %s waits, with no ping (%s)', ([id, event, fields]) => {
  const fire = sessionOf(id, { yourTurnAfterMs: 0 });
  fire(EVENTS.find(([each]) => each === id)?.[1] ?? '');
  expect(fire(event, fields)).toMatchObject({
    report: { state: 'waiting', detail: 'Interrupted. Your turn' },
    yourTurn: undefined,
  });
});

test.for<[HarnessId, string, Payload, string]>([
  ['claude-code', 'StopFailure', { error: 'rate_limit', error_details: 'API_KEY=hunter2' }, 'SessionEnd'],
  ['cursor', 'stop', { status: 'error' }, 'sessionEnd'],
  ['hermes', 'api_request_error', { retryable: false, error: 'API_KEY=hunter2' }, 'on_session_finalize'],
])('a run of %s that died stays failed when its session ends', ([id, event, fields, end]) => {
  const fire = sessionOf(id);
  const died = fire(event, fields);
  expect(died).toMatchObject({ report: { state: 'failed' }, card: { post: { run_id: 'abc123' } } });
  expect(JSON.stringify(died)).not.toContain('hunter2');
  expect(fire(end)?.report?.state).toBe('failed');
});

test('a terminal that is closed in the middle of a turn leaves its run to be lost at once', () => {
  const fire = sessionOf('claude-code');
  fire('UserPromptSubmit');
  expect(fire('SessionEnd', { reason: 'other' })?.report).toMatchObject({
    state: 'working',
    expect_again_in: 1,
  });
  fire('UserPromptSubmit');
  expect(fire('SessionEnd', { reason: 'clear' })?.report?.state).toBe('done');
});

test('a window with no prompt is no run, and compaction changes none', () => {
  const fire = sessionOf('claude-code');
  expect([fire('SessionStart'), fire('SessionEnd')]).toEqual([undefined, undefined]);
  fire('UserPromptSubmit');
  expect(fire('SessionStart', { source: 'compact' })).toBeUndefined();
  expect(fire('Stop')?.report?.state).toBe('waiting');
});

test('a turn lasts until its subagents have finished, and their events end nothing', () => {
  const fire = sessionOf('claude-code', { yourTurnAfterMs: MINUTE });
  fire('UserPromptSubmit', typed('Review it'));
  expect(fire('Stop', { background_tasks: [{ type: 'subagent' }] })?.report?.state).toBe('working');
  expect(fire('Notification', { notification_type: 'idle_prompt' })).toBeUndefined();
  vi.advanceTimersByTime(5 * MINUTE);
  expect(fire('SubagentStop', { agent_id: 'a1' })?.report?.state).toBe('working');
  fire('UserPromptSubmit', typed('<task-notification>Done</task-notification>'));

  expect(fire('Stop', { background_tasks: [{ type: 'shell' }] })?.yourTurn?.post.title).toContain('after 5m');
  expect(fire('PostToolUse', { agent_id: 'a2' })).toBeUndefined();
  expect(fire('Notification', { notification_type: 'idle_prompt' })).toBeUndefined();
  // Another hook has sent the model back to work.
  expect(fire('PostToolUse')).toMatchObject({ report: { state: 'working' }, answered: [expect.any(String)] });
});

test("a project's hooks without --your-turn do not swallow the ping of a person's own", () => {
  const [projects, own] = [sessionOf('codex'), sessionOf('codex', { yourTurnAfterMs: MINUTE })];
  own('UserPromptSubmit');
  vi.advanceTimersByTime(4 * MINUTE);
  expect(projects('Stop')?.yourTurn).toBeUndefined();
  expect(own('Stop')?.yourTurn?.post.title).toContain('after 4m');

  // The time that a session then spends at its prompt does not make a turn long.
  own('UserPromptSubmit');
  projects('Stop');
  vi.advanceTimersByTime(4 * MINUTE);
  expect(own('Stop')?.yourTurn).toBeUndefined();
});

test('a home that cannot be written, as in a read-only container, still lets a failure raise its card', () => {
  writeFileSync(join(home, 'hooks'), '');
  const fire = sessionOf('cursor');
  expect(fire('beforeSubmitPrompt')?.report?.state).toBe('working');
  expect(fire('stop', { status: 'error' })?.card?.post.type).toBe('run.failed');
});

test("Hermes's subagent is no run of its own", () => {
  const fire = sessionOf('hermes');
  const platform = 'subagent';
  const sent = [
    fire('pre_llm_call', { platform }),
    fire('post_tool_call'),
    fire('on_session_end', { platform }),
  ];
  expect(sent).toEqual([undefined, undefined, undefined]);
});

test('with the words switched off none is sent, and two windows in one folder still differ', () => {
  const names = ['first', 'second'].map((session) => {
    const fire = sessionOf('codex', { hasTaskWords: false, yourTurnAfterMs: 0 }, session);
    const sent = [
      fire('UserPromptSubmit', typed('Merger')),
      fire('UserPromptSubmit', typed('Merger')),
      fire('Stop'),
    ];
    expect(JSON.stringify(sent)).not.toContain('Merger');
    return sent[0]?.report?.name;
  });
  expect(names).toEqual(['shop #a793: Codex', 'shop #1636: Codex']);
});

const said = (text: string) => ({ type: 'user', message: { content: [{ type: 'text', text }] } });
const completed = (error: object | null) => ({
  type: 'event_msg',
  payload: { type: 'task_complete', error },
});
const API_ERROR = { type: 'error', content: '[API Error: Retired]' };

test.for<[HarnessId, object[], object | undefined]>([
  ['claude-code', [said('[Request interrupted by user for tool use]')], { kind: 'interrupted' }],
  ['claude-code', [said('[Request interrupted by user]'), said('Go on')], undefined],
  [
    'codex',
    [completed({ message: 'Retired', codex_error_info: 'other' })],
    { kind: 'failed', detail: 'Retired' },
  ],
  ['codex', [completed({ message: 'Retired' }), completed(null)], undefined],
  ['gemini', [{ type: 'info', content: 'Request cancelled.' }], { kind: 'interrupted' }],
  [
    'gemini',
    [API_ERROR, { type: 'info', content: 'This request failed.' }],
    { kind: 'failed', detail: 'Retired' },
  ],
  ['gemini', [API_ERROR, { type: 'gemini', content: 'Done' }], undefined],
])("the transcript of %s tells of a turn's end that fires no hook (%#)", ([id, entries, end]) => {
  const path = join(home, 'transcript.jsonl');
  writeFileSync(path, entries.map((entry) => JSON.stringify({ timestamp: new Date(), ...entry })).join('\n'));
  expect(HARNESSES[id].silentEnd?.(path, Date.now())).toEqual(end);
  // An earlier turn's end is not this one's.
  expect(HARNESSES[id].silentEnd?.(path, Date.now() + 1)).toBeUndefined();
});
