import type { Job, Queue } from 'bullmq';
import type { Redis } from 'ioredis';

// BullMQ's own removal searches the waiting list from its newest end. For the oldest jobs that walks all of
// it each time, and a long backlog would drain more slowly than it fills. This searches from the other end.
const REMOVE_OLDEST = `
  for index, id in ipairs(ARGV) do
    if redis.call('LREM', KEYS[1], -1, id) == 1 then redis.call('DEL', KEYS[index + 1]) end
  end`;

/** A job that a worker holds stays, as does one that cannot be removed now. Either is then a redelivery. */
export async function removeApplied(
  queue: Queue,
  redis: Redis | undefined,
  jobs: readonly Job[],
): Promise<void> {
  if (jobs.length === 0) return;
  const ids = jobs.map(({ id = '' }) => id);
  const keys = ['wait', ...ids].map((name) => queue.toKey(name));
  await Promise.allSettled(
    redis ? [redis.eval(REMOVE_OLDEST, keys.length, ...keys, ...ids)] : jobs.map((job) => job.remove()),
  );
}
