import type { Queue, Worker } from 'bullmq';
import type { Redis } from 'ioredis';

// BullMQ counts workers with CLIENT LIST, which hosted Redis often withholds. So each worker also subscribes to a
// channel of its queue, and PUBLISH says how many have. Channels and CLIENT LIST both span all of a Redis's databases.

function channelOf({ options }: Redis, queue: string): string {
  return `agent-center:workers:${options.db}:${queue}`;
}

/** Lets `countWorkers` find the worker until it closes. */
export function announceWorker(subscriber: Redis, worker: Worker): Worker {
  const channel = channelOf(subscriber, worker.name);
  subscriber.subscribe(channel).catch((error: Error) => worker.emit('error', error));
  return worker.once('closing', () => void subscriber.unsubscribe(channel).catch(() => undefined));
}

/** A worker of version 1.0.0 shows only in CLIENT LIST. This fails if neither way of counting works. */
export async function countWorkers(redis: Redis, queue: Queue): Promise<number> {
  const subscribed = redis.publish(channelOf(redis, queue.name), '{}');
  const listed = queue
    .getWorkers()
    .then((all) => all.filter(({ db }) => db === String(redis.options.db)).length);
  const results = await Promise.allSettled([subscribed, listed]);
  const counts = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  return counts.length > 0 ? Math.max(...counts) : subscribed;
}
