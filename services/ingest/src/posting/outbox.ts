import { randomUUID } from 'node:crypto';
import { batcher, unavailable, type Wakeups } from '@agent-center/runtime';
import type { MessageQueue } from '@agent-center/runtime/queue';

/** A request is never split, so one large request can make a heavier job. */
const MAX_JOB_WEIGHT = 512 * 1024;
const RECOUNT_MS = 500;

/** All that the outbox reads of a message. */
interface Addressed {
  id: string;
  reply?: string;
}

export interface OutboxOptions<Message> {
  queue: MessageQueue;
  wakeups: Wakeups;
  weigh: (message: Message) => number;
  backlogLimit: number;
  waitMs: number;
}

interface Parcel {
  messages: Addressed[];
  weight: number;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Puts messages in the queue, many to a job, and brings back their outcomes. */
export class Outbox<Message extends Addressed, Outcome> {
  readonly #replyTo = randomUUID();
  readonly #waiting = new Map<string, (outcome: Outcome) => void>();
  /** The last count of the queue's jobs, plus those added from here since. */
  #jobs = 0;
  #countedAt = -Infinity;

  readonly #enqueue = batcher((parcels: Parcel[]) => this.#addJob(parcels), {
    weigh: ({ weight }) => weight,
    max: MAX_JOB_WEIGHT,
  });

  constructor(private readonly options: OutboxOptions<Message>) {
    options.wakeups.subscribe(`outcomes:${this.#replyTo}`, (outcomes) => {
      for (const outcome of outcomes) this.#waiting.get(outcome.id)?.(outcome as Outcome);
    });
  }

  /** Resolves once the queue holds the messages, with the outcomes of those that a worker answered in time. */
  async send(messages: Message[]): Promise<(Outcome | undefined)[]> {
    const outcomes = new Array<Outcome | undefined>(messages.length);
    let unanswered = 0;
    let finish: (() => void) | undefined;
    let timer: NodeJS.Timeout | undefined;

    // Before the enqueue, since a worker's answer can overtake the queue's.
    messages.forEach(({ id, reply }, index) => {
      if (!reply) return;
      unanswered += 1;
      this.#waiting.set(id, (outcome) => {
        this.#waiting.delete(id);
        outcomes[index] = outcome;
        if (--unanswered === 0) finish?.();
      });
    });
    try {
      await this.#enqueue({ messages, weight: sum(messages.map(this.options.weigh)) });
      if (unanswered > 0) {
        await new Promise<void>((resolve) => {
          finish = resolve;
          timer = setTimeout(resolve, this.options.waitMs);
        });
      }
      return outcomes;
    } finally {
      clearTimeout(timer);
      if (unanswered > 0) for (const { id } of messages) this.#waiting.delete(id);
    }
  }

  async #addJob(parcels: Parcel[]): Promise<never[]> {
    const { queue, backlogLimit } = this.options;
    if (this.#jobs >= backlogLimit || performance.now() - this.#countedAt > RECOUNT_MS) {
      this.#jobs = await queue.countJobs();
      this.#countedAt = performance.now();
    }
    if (this.#jobs >= backlogLimit)
      throw unavailable('The queue is full, and this was not kept. Retry after Retry-After seconds.');
    await queue.add({
      reply_to: this.#replyTo,
      weight: sum(parcels.map(({ weight }) => weight)),
      messages: parcels.flatMap(({ messages }) => messages),
    });
    this.#jobs += 1;
    return [];
  }
}
