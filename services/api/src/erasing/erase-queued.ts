import { isRecord } from '@agent-center/contracts';
import type { MessageQueue, RewritableJob } from '@agent-center/runtime/queue';
import type { Pass } from '@agent-center/store/erasing';

/** Tells whether a worker has yet to finish some jobs, and is there to do it. */
export type IsHeld = () => Promise<boolean>;

type Queues = readonly MessageQueue[];

async function scopeOf({ db, grant }: Pass): Promise<(message: unknown) => boolean> {
  if (grant === 'all') return () => true;
  const agents = await db.agent.findMany({ where: { fleet: { in: [...grant] } }, select: { id: true } });
  const ids = new Set<unknown>(agents.map(({ id }) => id));
  return (message) => isRecord(message) && ids.has(message.agent_id);
}

export async function hasWorkers(queues: Queues): Promise<boolean> {
  const workers = await Promise.all(queues.map((queue) => queue.countWorkers()));
  return workers.some((count) => count > 0);
}

/** `isAwaited` chooses the jobs that the result is about, by their messages in scope. */
async function rewriteJobs(
  pass: Pass,
  queues: Queues,
  erase: (message: unknown) => unknown,
  isAwaited: (messages: unknown[], isRewritten: boolean) => boolean,
): Promise<IsHeld> {
  const { findings, isPreview, signal } = pass;
  const isInScope = await scopeOf(pass);
  const awaited: RewritableJob['isQueued'][] = [];
  for (const queue of queues) {
    for await (const { messages, isRewritten, rewrite, isQueued } of queue.rewritableJobs()) {
      signal?.throwIfAborted();
      const erased = messages.map((message) => (isInScope(message) ? erase(message) : message));
      const count = erased.filter((message, index) => message !== messages[index]).length;
      findings.counts.queued += count;
      if (isPreview) continue;
      if (count > 0) await rewrite(erased);
      if (isAwaited(messages.filter(isInScope), isRewritten || count > 0)) awaited.push(isQueued);
    }
  }

  return async () => {
    while (awaited.length > 0 && !(await awaited.at(-1)?.())) awaited.pop();
    return awaited.length > 0 && hasWorkers(queues);
  };
}

/**
 * Erases from the messages that wait in the queues. A job leaves its queue only once its messages have receipts,
 * and from then on a worker that still holds them can change nothing.
 */
export function eraseQueued(pass: Pass, queues: Queues): Promise<IsHeld> {
  // A job may also have been rewritten by an erasure that was interrupted.
  const isAwaited = (messages: unknown[], isRewritten: boolean): boolean =>
    isRewritten && messages.length > 0;
  return rewriteJobs(pass, queues, (message) => pass.eraser.fromQueued(message), isAwaited);
}

/**
 * A message and its card cannot get a new group key at the same instant, and a resolve that came between would
 * miss. The same goes for a report and its run's `run_id`. So this leaves the keys as they are, and the result is about the jobs that still have the text in one.
 */
export function eraseQueuedExceptKeys(pass: Pass, queues: Queues): Promise<IsHeld> {
  const { eraser } = pass;
  return rewriteJobs(
    pass,
    queues,
    (message) => eraser.fromDocument(message, ['group_key', 'run_id']),
    (messages) => messages.some((message) => eraser.isInKeysOf(message)),
  );
}
