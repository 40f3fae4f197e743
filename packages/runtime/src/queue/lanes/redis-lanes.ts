import type { Redis } from 'ioredis';
import type { Backend } from '../backend.ts';
import type { JobRef } from '../job-identity.ts';
import type { JobWatcher, Lane, LaneStore } from './lane-store.ts';
import { CLAIM, COUNT, LIST, LIST_OLDEST, RELEASE, RENEW } from './redis-scripts.ts';

const WAIT_SECONDS = 1;

type Script<Reply> = (...args: string[]) => Promise<Reply>;

type Listing = [name: string, entries: string[]][];

function parseEntry(entry: string): JobRef {
  const space = entry.indexOf(' ');
  return { id: entry.slice(0, space), identity: entry.slice(space + 1) };
}

function parseListing(listing: Listing): Lane[] {
  return listing.map(([name, entries]) => ({ name, jobs: entries.map(parseEntry) }));
}

/** Only what the scripts read, since a job can hold a megabyte. */
function toJson(lanes: readonly Lane[]): string {
  return JSON.stringify(
    lanes.map(({ name, jobs }) => ({ name, jobs: jobs.map(({ id, identity }) => ({ id, identity })) })),
  );
}

/** A BullMQ worker that takes no jobs. It waits for them, and it is what BullMQ counts as a worker. */
function watchQueue(queues: Pick<Backend, 'worker'>, name: string, listener: () => void): JobWatcher {
  const worker = queues.worker(name, null, {});
  const backend = worker.getBackend();
  let isArmed = false;

  async function waitForJob(): Promise<void> {
    try {
      await backend.waitForJob(WAIT_SECONDS);
    } catch (error) {
      // BullMQ closes the connection of a wait that is overdue, and after a long pause fails to open it again.
      if (!worker.closing) await backend.reconnectBlocking();
      throw error;
    }
  }

  return {
    arm() {
      if (isArmed) return;
      isArmed = true;
      waitForJob()
        .finally(() => (isArmed = false))
        .then(listener, (error: Error) => void (worker.closing ?? worker.emit('error', error)));
    },
    close: () => worker.close(true),
  };
}

export function redisLanes(redis: Redis, queues: Pick<Backend, 'queue' | 'worker'>, name: string): LaneStore {
  const prefix = queues.queue(name).toKey('');

  /** A defined command is sent by its hash, and not as its whole text. */
  function define<Reply>(command: string, lua: string): Script<Reply> {
    redis.defineCommand(command, { numberOfKeys: 1, lua });
    const script = (redis as unknown as Record<string, Script<Reply>>)[command] as Script<Reply>;
    return (...args) => script.call(redis, prefix, ...args);
  }
  const list = define<Listing>('listLanes', LIST);
  const listOldest = define<Listing>('listOldestJobs', LIST_OLDEST);
  const claim = define<[index: number, data: (string | null)[]][]>('claimLanes', CLAIM);
  const renew = define<void>('renewLanes', RENEW);
  const release = define<void>('releaseLanes', RELEASE);
  const count = define<number>('countLaneJobs', COUNT);

  return {
    list: () => list().then(parseListing),
    listOldest: () => listOldest().then(parseListing),
    async claim(lanes, leavesWork) {
      return (await claim(toJson(lanes), String(leavesWork))).map(([index, texts]) => {
        const { name, jobs } = lanes[index] as Lane;
        const stored = jobs.flatMap(({ id, identity }, place) =>
          texts[place] ? { id, identity, data: JSON.parse(texts[place]) as unknown } : [],
        );
        return { name, jobs: stored };
      });
    },
    renew: (lanes) => renew(...lanes),
    release: (lanes) => release(toJson(lanes)),
    countJobs: (lanes) => count(...lanes),
    watch: (listener) => watchQueue(queues, name, listener),
  };
}
