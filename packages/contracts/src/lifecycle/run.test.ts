import { expect, test } from 'vitest';
import { afterRunChecked } from './run-state.ts';
import { afterRunAskChanged, afterRunPosted, afterRunReported, blankRun } from './run.ts';

const AGENT = { id: 'a', name: 'Night Shift', slug: 'night-shift', fleet: 'default' };
const at = (minute) => new Date(Date.UTC(2031, 4, 4, 0, minute)).toISOString();

const post = (minute) => (run) => afterRunPosted(run, at(minute), false);
const ask = (minute) => (run) => afterRunPosted(run, at(minute), true);
const report = (minute, fields, replay?) => (run) =>
  afterRunReported(run, { report: { run_id: 'r', ...fields }, at: at(minute), replay });
const endAsk =
  (minute, isResolved = false) =>
  (run) =>
    afterRunAskChanged(run, { at: at(minute), hasOpenAsk: false, isResolved });
const check =
  (minute, outageEnd = -999) =>
  (run) =>
    afterRunChecked(run, { appliedUntil: at(minute), outageEnd: at(outageEnd), earlierUptime: () => 0 });
const after = (...events) => events.reduce((run, event) => event(run), blankRun('1', AGENT, 'r', at(0)));

const working = report(0, { state: 'working' });
const waiting = report(0, { state: 'waiting' });
const done = report(5, { state: 'done' });

test.for([
  ['only posts', [post(0), check(59)], 'working', 0],
  ['only posts, and then is quiet for an hour', [post(0), post(9), check(69)], 'done', 9],
  ['is working, and then is quiet for an hour', [working, post(9), check(99)], 'lost', 69],
  ['was lost, and posts', [working, check(60), post(70)], 'working', 70],
  ['was lost, and sends a heartbeat', [working, check(60), report(70, {})], 'working', 70],
  ['is waiting for less than a day', [waiting, check(1439)], 'waiting', 0],
  ['is waiting for a day', [waiting, check(1440)], 'done', 0],
  ['is waiting past its deadline', [waiting, report(1, { expect_again_in: 60 }), check(2)], 'lost', 2],
  ['leaves its deadline behind', [report(0, { expect_again_in: 60 }), waiting, check(9)], 'waiting', 0],
  ['has an open ask', [working, ask(1), check(9999)], 'waiting', 1],
  ['is done, with an open ask', [ask(1), done], 'waiting', 1],
  ['is done, and its ask ends', [ask(1), done, endAsk(9)], 'done', 9],
  ['has failed, with an open ask', [ask(1), report(2, { state: 'failed' })], 'failed', 2],
  ['is answered after hours', [working, ask(1), endAsk(300), check(359)], 'working', 300],
  ['never reported, and resolves its ask', [ask(0), endAsk(300, true), check(301)], 'working', 300],
  ['never reported, and has its old ask archived', [ask(0), endAsk(300), check(301)], 'done', 300],
  ['posts once it is done', [done, post(9), report(9, { input_tokens: 1 })], 'done', 5],
  ['starts again', [done, report(9, { state: 'working' })], 'working', 9],
  ['has a report overtaken', [done, report(9, { state: 'working', at: at(1) })], 'done', 5],
  ['has an old report replayed', [done, report(1, { state: 'working' }, true)], 'done', 5],
  ['reports to a replica whose clock is behind', [done, report(4, { state: 'failed' })], 'failed', 4],
  [
    'dates a report to a replica whose clock is behind',
    [report(5, { state: 'working', at: at(5) }), report(4, { state: 'done', at: at(6) })],
    'done',
    4,
  ],
  ['has a clock that is ahead', [report(5, { state: 'done', at: at(99) })], 'done', 5],
  ['may have been turned away', [working, check(70, 50)], 'working', 0],
  ['stays quiet after an outage', [working, check(70, 50), check(111, 50)], 'lost', 110],
] as const)('a run that %s', ([, events, state, since]) => {
  expect(after(...events)).toMatchObject({ state, state_since: at(since) });
});

test('a post moves the deadline, and leaves the indexed time to the worker', () => {
  expect(after(working, post(9))).toMatchObject({ expected_by: at(69), check_at: at(60) });
  expect(after(working, post(9), check(60))).toMatchObject({ state: 'working', check_at: at(69) });
  expect(after(working, report(1, { expect_again_in: 60 })).check_at).toBe(at(2));
});

test('a change of state clears the detail, and nothing else that was reported', () => {
  const busy = report(0, { state: 'working', name: 'Nightly', detail: 'Copying' });
  expect(after(busy, report(1, { state: 'working' })).detail).toBe('Copying');
  expect(after(busy, done)).toMatchObject({ name: 'Nightly', detail: null });
});

test('a late report only fills gaps, and still shows that the run is alive', () => {
  const later = report(5, { state: 'waiting', name: 'New', output_tokens: 9 });
  const fields = { state: 'working', name: 'Old', branch: 'main', detail: 'Copying', expect_again_in: 60 };
  expect(after(later, report(9, { ...fields, output_tokens: 3, at: at(-3) }))).toMatchObject({
    name: 'New',
    branch: 'main',
    detail: null,
    output_tokens: 9,
    expected_by: null,
    started_at: at(-3),
    last_seen_at: at(9),
  });
});
