import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import type { ReportFailure } from '../process/failures.ts';
import { localWakeups, type Topics, type Wakeups } from './wakeups.ts';

const PREFIX = 'agent-center:';

interface Message {
  from: string;
  /** Two installations can share a Redis by its database numbers, which channels ignore. Version 1.0.0 sends none. */
  db?: number;
  payload: Topics[keyof Topics];
}

/** Listeners in this process are called directly, and those in other processes through Redis pub/sub. */
export function redisWakeups(publisher: Redis, subscriber: Redis, reportFailure: ReportFailure): Wakeups {
  const local = localWakeups();
  const self = randomUUID();
  const { db: ownDb } = publisher.options;

  subscriber.on('message', (channel: string, text: string) => {
    const { from, db = ownDb, payload } = JSON.parse(text) as Message;
    if (from !== self && db === ownDb) local.publish(channel.slice(PREFIX.length) as keyof Topics, payload);
  });

  return {
    publish(topic, payload) {
      local.publish(topic, payload);
      publisher
        .publish(PREFIX + topic, JSON.stringify({ from: self, db: ownDb, payload }))
        .catch((error: unknown) => reportFailure('publish', error));
    },
    subscribe(topic, listener) {
      local.subscribe(topic, listener);
      subscriber.subscribe(PREFIX + topic).catch((error: unknown) => reportFailure('subscribe', error));
    },
  };
}
