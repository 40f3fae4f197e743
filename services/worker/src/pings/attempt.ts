import type { Ping } from '@agent-center/contracts';
import type { NewEntry } from '@agent-center/store';
import { type Attempt, deleteDestinations, type PendingPing, setGoneAt } from '@agent-center/store/pings';
import { deliver, type Deliverer } from './deliver.ts';
import { dropIfOutdated, trackTestIncident, withdrawIfUntracked } from './incidents/attempt-event.ts';

/** Each wait is twice the one before, so this many attempts span a little over an hour. */
const RETRIES = { maxAttempts: 13, maxBackoffMs: 3_600_000 };
/** About a day, because a resolve that is given up leaves an incident open. Later events wait behind these. */
const INCIDENT_RETRIES = { maxAttempts: 1440, maxBackoffMs: 60_000 };
const MAX_WAIT_MS = 3_600_000;

export interface AttemptResult {
  status: Ping['status'];
  /** How long to wait before the next attempt, if the ping is still pending. */
  waitMs: number;
}

export interface Sender extends Deliverer {
  record: (attempt: Attempt) => Promise<void>;
}

function entriesOf({ content, destination }: PendingPing, status: Ping['status']): NewEntry[] {
  if (status === 'pending') return [];
  const { about = [], person } = content;
  const recipient = person ? { to: person, via: destination.name } : { to: destination.name };
  const event = { kind: status === 'sent' ? 'pinged' : 'ping_failed', ...recipient } as const;
  const at = new Date().toISOString();
  return about.map((subject) => ({ ...subject, event, at }));
}

/** Tries to deliver a ping once, and records what came of it. Returns undefined if its turn has not come. */
export async function attemptPing(sender: Sender, ping: PendingPing): Promise<AttemptResult | undefined> {
  const { db } = sender;
  const { id, kind, gone_at } = ping.destination;
  if (await withdrawIfUntracked(db, ping)) return undefined;
  if (await dropIfOutdated(db, ping)) {
    const detail = 'It was not tried again, because someone dealt with the ask meanwhile';
    await sender.record({ id: ping.id, status: 'failed', detail, entries: entriesOf(ping, 'failed') });
    return { status: 'failed', waitMs: 0 };
  }
  const delivery = await deliver(sender, ping);
  if (!delivery) return undefined;
  const { result, detail, response: { status: code, retryAfterMs = 0 } = {} } = delivery;

  const { maxAttempts, maxBackoffMs } = ping.content.incident ? INCIDENT_RETRIES : RETRIES;
  const willRetry = result === 'passing' && ping.content.kind !== 'test' && ping.attempts + 1 < maxAttempts;
  const status = result === 'delivered' ? 'sent' : willRetry ? 'pending' : 'failed';
  if (kind === 'push' && (code === 404 || code === 410)) await deleteDestinations(db, { id });
  else if (code === 410) await setGoneAt(db, id, new Date());
  else if (gone_at && status === 'sent') await setGoneAt(db, id, null);
  if (status === 'sent') await trackTestIncident(db, ping);
  await sender.record({ id: ping.id, status, detail, entries: entriesOf(ping, status) });
  const backoffMs = Math.min(maxBackoffMs, 1000 * 2 ** ping.attempts);
  return { status, waitMs: Math.min(MAX_WAIT_MS, Math.max(retryAfterMs, backoffMs)) };
}
