import type { Backlog, Bundle } from '@agent-center/contracts';
import type { Queue } from 'bullmq';
import type { Transport } from './transport.ts';

/** Each keeps its own order, and a backlog in one does not hold up the other. */
export type QueueName = 'posts' | 'signals';

/** A queue from ingest to the workers, as its producers and its observers see it. */
export class MessageQueue {
  readonly #queue: Queue<Bundle>;

  constructor(
    private readonly transport: Transport,
    readonly name: QueueName,
  ) {
    this.#queue = transport.queue(name);
  }

  /** BullMQ would wait for a Redis that has never been up. */
  get #reachable(): Queue<Bundle> {
    const { redis } = this.transport;
    if (redis && redis.status !== 'ready') throw new Error('Redis is not connected');
    return this.#queue;
  }

  async add(bundle: Bundle): Promise<void> {
    await this.#reachable.add('bundle', bundle);
  }

  async countJobs(): Promise<number> {
    return this.#reachable.getJobCountByTypes('active', 'waiting');
  }

  async countWorkers(): Promise<number> {
    return this.#reachable.getWorkersCount();
  }

  async backlog(): Promise<Backlog> {
    const jobs = await this.countJobs();
    // In the way that jobs move, so that none is missed between the two.
    const heads = await this.#reachable.getJobs(['waiting', 'active'], 0, 0, true);
    const now = Date.now();
    return { jobs, oldest_seconds: Math.max(0, ...heads.map(({ timestamp }) => now - timestamp)) / 1000 };
  }
}
