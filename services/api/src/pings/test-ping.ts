import { setTimeout as sleep } from 'node:timers/promises';
import { newMessageId, type Ping } from '@agent-center/contracts';
import { requoted } from '@agent-center/store/digest';
import { addPings, listPings, type PingContent, withPingsLock } from '@agent-center/store/pings';
import type { ApiContext } from '../context.ts';

const WAIT_MS = 10_000;

const TEST_CONTENT: PingContent = {
  kind: 'test',
  title: 'A test from Agent Center',
  text: 'Cards that match will arrive here.',
  priority: 'normal',
  path: '/',
  count: 0,
  cards: [],
};

/** Queues a ping, and waits for the result of its first attempt. */
export async function sendPingNow(
  { db, wakeups }: ApiContext,
  destination_id: string,
  content: PingContent,
): Promise<Ping> {
  const now = new Date();
  const [id, created_at] = [newMessageId(now.getTime()), now.toISOString()];
  await withPingsLock(db, async (tx) =>
    addPings(tx, [{ id, destination_id, content: await requoted(tx, content), created_at }]),
  );
  wakeups.publish('pings', null);
  for (;;) {
    await sleep(100);
    const [ping] = await listPings(db, destination_id, { limit: 1, from: id });
    const detail = 'The push service no longer knows this device, so it was dropped';
    if (!ping)
      return { id, title: content.title, cards: 0, status: 'failed', attempts: 1, detail, created_at };
    if (ping.attempts > 0 || Date.now() - now.getTime() > WAIT_MS) return ping;
  }
}

/** A test is queued like any other ping, so it also tests the queue and the workers' network access. */
export function sendTestPing(context: ApiContext, destination_id: string): Promise<Ping> {
  return sendPingNow(context, destination_id, TEST_CONTENT);
}
