import { BASE_WEIGHT, Bundle } from '@agent-center/contracts';
import type { Job, Queue } from 'bullmq';

const MAX_JOBS = 200;
const MAX_WEIGHT = 2 * 1024 * 1024;
/** Jobs are fetched a few at a time, since each can hold a megabyte. */
const WAVE = 8;

export interface QueuedBundle extends Bundle {
  job: Job;
}

/** A job that is no bundle is treated as a message, so that it is set aside like any other that cannot be read. */
function unpack(job: Job): QueuedBundle {
  return { job, ...(Bundle.safeParse(job.data).data ?? { messages: [job.data] }) };
}

/**
 * Ids rise in the order that jobs were added, which their places do not keep: on Postgres a stalled job goes to
 * the back. There the two states are also read one after the other, so they are read in the way that jobs move.
 */
async function oldestIds(queue: Queue, own?: Job): Promise<string[]> {
  const ids = new Set(await queue.getRanges(['waiting', 'active'], 0, MAX_JOBS - 1, true));
  if (own?.id) ids.add(own.id);
  return [...ids].sort((a, b) => Number(a) - Number(b));
}

/**
 * The oldest jobs in the queue, whoever holds them. Every worker applies a run from the head, and a message
 * applies only once, so order holds even when a worker that lost its lock goes on working.
 */
export async function readHead(queue: Queue, own?: Job): Promise<QueuedBundle[]> {
  const ids = await oldestIds(queue, own);
  const head: QueuedBundle[] = [];
  let weight = 0;
  // Its own job is about to be completed, so the run reaches that far however long it gets.
  const ownIndex = ids.indexOf(own?.id ?? '');
  const wants = (index: number): boolean => index < ids.length && (weight < MAX_WEIGHT || index <= ownIndex);

  for (let start = 0; wants(start); start += WAVE) {
    const jobs = await Promise.all(
      ids.slice(start, start + WAVE).map(async (id) => (id === own?.id ? own : queue.getJob(id))),
    );
    for (const [offset, job] of jobs.entries()) {
      if (!job || !wants(start + offset)) continue;
      const bundle = unpack(job);
      head.push(bundle);
      weight += bundle.weight ?? bundle.messages.length * BASE_WEIGHT;
    }
  }
  return head;
}
