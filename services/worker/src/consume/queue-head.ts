import { Bundle } from '@agent-center/contracts';
import type { Job, Queue } from 'bullmq';

const MAX_JOBS = 200;
const MAX_MESSAGES = 1000;
/** Jobs are fetched a few at a time, since each can hold a megabyte. */
const WAVE = 16;

export interface QueuedBundle extends Bundle {
  job: Job;
}

/** A job that is no bundle is treated as a message, so that it is set aside like any other that cannot be read. */
function unpack(job: Job): QueuedBundle {
  return { job, ...(Bundle.safeParse(job.data).data ?? { messages: [job.data] }) };
}

/**
 * The oldest jobs in the queue, whoever holds them. Every worker applies a run from the head, and a message
 * applies only once, so order holds even when a worker that lost its lock goes on working.
 */
export async function readHead(queue: Queue, own?: Job): Promise<QueuedBundle[]> {
  const ids = await queue.getRanges(['active', 'waiting'], 0, MAX_JOBS - 1, true);
  const head: QueuedBundle[] = [];
  let messages = 0;
  // Its own job is about to be completed, so the run reaches that far however long it gets.
  const ownIndex = ids.indexOf(own?.id ?? '');
  const wants = (index: number): boolean =>
    index < ids.length && (messages < MAX_MESSAGES || index <= ownIndex);

  for (let start = 0; wants(start); start += WAVE) {
    const jobs = await Promise.all(
      ids.slice(start, start + WAVE).map(async (id) => (id === own?.id ? own : queue.getJob(id))),
    );
    for (const [offset, job] of jobs.entries()) {
      if (!job || !wants(start + offset)) continue;
      const bundle = unpack(job);
      head.push(bundle);
      messages += bundle.messages.length;
    }
  }
  return head;
}
