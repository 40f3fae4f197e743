import { STATUS_CODES } from 'node:http';
import type { Ping } from '@agent-center/contracts';
import { PrivateDestination, type Settings } from '@agent-center/runtime';
import type { Database } from '@agent-center/store';
import { deleteDestinations, type PendingPing, recordAttempt, setGone } from '@agent-center/store/pings';
import { FORWARDS } from './formats/forwards.ts';
import { push } from './formats/push.ts';
import { type Answer, post } from './post.ts';

/** With each wait twice the last, they span a little over an hour. */
const MAX_ATTEMPTS = 13;
const MAX_WAIT_MS = 3_600_000;

export interface Attempted {
  status: Ping['status'];
  /** Until the next attempt, if it is still pending. */
  waitMs: number;
}

function detailOf(answer: Answer | NodeJS.ErrnoException): string {
  if (answer instanceof PrivateDestination) return answer.message;
  if (!(answer instanceof Error)) return `${answer.status} ${STATUS_CODES[answer.status] ?? ''}`.trim();
  return answer.name === 'AbortError'
    ? 'It did not answer in time'
    : `It could not be reached: ${answer.code}`;
}

function mayPassLater(answer: Answer | Error): boolean {
  if (answer instanceof Error) return !(answer instanceof PrivateDestination);
  return answer.status >= 500 || answer.status === 408 || answer.status === 429;
}

/** Tries to deliver a ping once, and records what came of it. */
export async function attempt(db: Database, settings: Settings, ping: PendingPing): Promise<Attempted> {
  const { id, kind, gone_at } = ping.destination;
  const link = settings.PUBLIC_URL && settings.PUBLIC_URL + ping.news.path;
  const outgoing = kind === 'push' ? await push(db, settings, ping) : FORWARDS[kind](ping, link);
  const answer = await post(outgoing, settings).catch((error: unknown) => error as Error);
  const { status: code, retryAfterMs } = answer instanceof Error ? { status: 0, retryAfterMs: 0 } : answer;

  const retries = mayPassLater(answer) && ping.news.kind !== 'test' && ping.attempts + 1 < MAX_ATTEMPTS;
  const status = code >= 200 && code < 300 ? 'sent' : retries ? 'pending' : 'failed';
  if (kind === 'push' && (code === 404 || code === 410)) await deleteDestinations(db, { id });
  else if (code === 410) await setGone(db, id, new Date());
  else if (gone_at && status === 'sent') await setGone(db, id, null);
  await recordAttempt(db, ping.id, { status, detail: detailOf(answer) });
  return { status, waitMs: Math.min(MAX_WAIT_MS, Math.max(retryAfterMs, 1000 * 2 ** ping.attempts)) };
}
