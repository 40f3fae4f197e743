import { beforeEach, expect, test, vi } from 'vitest';
import { ProblemError } from './errors.ts';
import { RunReporter } from './run-reporter.ts';

const MINUTE = 60_000;
const FIRST = { run_id: 'r1', name: 'backup', detail: 'On db-1' };
const HEARTBEAT = { run_id: 'r1', expect_again_in: '5m' };
const problem = (status: number) => new ProblemError({ status, detail: 'No' } as never, new Headers());

beforeEach(() => {
  vi.useFakeTimers();
  return () => void vi.useRealTimers();
});

function started(delayMs = 0) {
  const send = vi.fn().mockResolvedValue({});
  const last = () => send.mock.lastCall?.[0] as object;
  return { send, last, reporter: new RunReporter(send, FIRST, delayMs) };
}

test('it does not undo what the job has reported itself', async () => {
  const at = new Date().toISOString();
  const { last, reporter } = started(1000);

  await vi.advanceTimersByTimeAsync(1000);
  expect(last()).toMatchObject({ ...FIRST, state: 'working', at });
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(last()).toEqual(HEARTBEAT);
  await reporter.end(() => Promise.resolve({ status: 'nothing_open' }), { state: 'done' });
  expect(last()).not.toHaveProperty('name');
});

test('a later report makes up for one that failed, but not for one that was refused', async () => {
  const { send, last, reporter } = started();
  send.mockRejectedValueOnce(problem(503)).mockRejectedValueOnce(problem(422));
  await vi.advanceTimersByTimeAsync(0);
  await expect(reporter.report({ link: 'nowhere' })).rejects.toThrow('No');

  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(last()).toMatchObject({ ...FIRST, state: 'working' });
  expect(last()).not.toHaveProperty('link');
});

test('a run ends even if its card is refused, and waits no second time for a server that is away or slow', async () => {
  const { send, last, reporter } = started();
  const endAfter = (card: () => Promise<never>) => reporter.end(card, { state: 'failed' });

  await expect(endAfter(() => Promise.reject(problem(503)))).rejects.toThrow('No');
  expect(send).not.toHaveBeenCalled();
  await expect(endAfter(() => Promise.reject(problem(422)))).rejects.toThrow('No');
  expect(last()).toMatchObject({ name: 'backup', state: 'failed', detail: undefined });
  await endAfter(() => Promise.resolve({ status: 'queued' } as never));
  expect(send).toHaveBeenLastCalledWith(expect.anything(), { wait: false });
});
