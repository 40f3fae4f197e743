import { expect, test } from 'vitest';
import { JobRuns } from './job-runs.ts';

const minute = (count) => new Date(Date.UTC(2031, 4, 4, 3, count));
const job = (type?, more = {}) => ({
  metadata: {
    namespace: 'team',
    name: 'settle-29',
    uid: '5f0c1b7e-0000',
    creationTimestamp: minute(0),
    ownerReferences: [{ kind: 'CronJob', name: 'settle' }],
  },
  status: {
    conditions: type && [{ type, status: 'True', lastTransitionTime: minute(2).toISOString(), ...more }],
  },
});

function watch() {
  const runs = new JobRuns();
  return (at, update) => {
    const due = runs.due({ jobs: [], ...update }, minute(at));
    runs.markSent(due, minute(at));
    return due.map(({ report }) => report);
  };
}

test('a running Job is reported when it starts, and then only to keep its run from being lost', () => {
  const report = watch();
  const working = {
    run_id: 'settle-29-5f0c1b7e',
    name: 'CronJob settle',
    state: 'working',
    expect_again_in: 900,
  };

  expect(report(0, { jobs: [job()] })).toMatchObject([working]);
  expect(report(1, { jobs: [job()] })).toEqual([]);
  expect(report(4, {})).toMatchObject([{ ...working, at: minute(0).toISOString() }]);
  expect(report(8, { jobs: [job('Complete')] })).toMatchObject([
    { state: 'done', at: minute(2).toISOString() },
  ]);
  expect(report(12, {})).toEqual([]);
});

test.each([
  [
    { jobs: [job('Failed', { reason: 'DeadlineExceeded' })] },
    [{ state: 'failed', detail: 'DeadlineExceeded' }],
  ],
  [{ jobs: [job('Suspended')] }, [{ state: 'waiting', detail: 'Suspended' }]],
  [{ jobs: [job('Suspended', { status: 'False' })] }, [{ state: 'working', at: minute(2).toISOString() }]],
  [{ deleted: [job()] }, [{ state: 'failed', detail: 'Deleted before it finished' }]],
  [{ deleted: [job('Complete')] }, []],
])('%j gives %j', (update, reports) => {
  expect(watch()(5, update)).toMatchObject(reports);
});

test('a Job that was deleted unseen gets no more heartbeats', () => {
  const report = watch();
  report(0, { jobs: [job()] });

  expect(report(5, { isComplete: true })).toEqual([]);
});

test('a report that could not be queued is due again', () => {
  const runs = new JobRuns();
  runs.due({ jobs: [job()] }, minute(0));

  expect(runs.due({ jobs: [job()] }, minute(0))).toHaveLength(1);
});
