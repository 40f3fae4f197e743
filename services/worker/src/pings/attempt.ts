import type { Ping } from '@agent-center/contracts';
import { PrivateAddressError, type Settings } from '@agent-center/runtime';
import { type Database, isOutage } from '@agent-center/store';
import { type Attempt, deleteDestinations, type PendingPing, setGoneAt } from '@agent-center/store/pings';
import { detailOf, UnbuiltRequestError } from './attempt-detail.ts';
import { ntfyRequests } from './formats/ntfy.ts';
import type { PingRequests } from './formats/request.ts';
import { slackRequests } from './formats/slack.ts';
import { webPushRequests } from './formats/web-push.ts';
import { webhookRequests } from './formats/webhook.ts';
import { type PingResponse, sendRequest } from './send-request.ts';
import { FleetBusyError, type SendSlots } from './send-slots.ts';

/** Each wait is twice the one before, so this many attempts span a little over an hour. */
const MAX_ATTEMPTS = 13;
const MAX_WAIT_MS = 3_600_000;
/** Some destinations answer 400 to a request that is too large. */
const CONTENT_REFUSED = [400, 413];

const REQUEST_BUILDERS = { slack: slackRequests, ntfy: ntfyRequests, webhook: webhookRequests };

export interface AttemptResult {
  status: Ping['status'];
  /** How long to wait before the next attempt, if the ping is still pending. */
  waitMs: number;
}

export interface Sender {
  db: Database;
  settings: Settings;
  slots: SendSlots;
  record: (attempt: Attempt) => Promise<void>;
  onError: (error: unknown) => void;
}

function isRetryable(response: PingResponse | Error): boolean {
  if (response instanceof Error) return !(response instanceof PrivateAddressError);
  return response.status >= 500 || response.status === 408 || response.status === 429;
}

async function requestsFor({ db, settings }: Sender, ping: PendingPing): Promise<PingRequests> {
  const { kind } = ping.destination;
  const link = settings.PUBLIC_URL && settings.PUBLIC_URL + ping.content.path;
  return kind === 'push' ? webPushRequests(db, settings, ping) : REQUEST_BUILDERS[kind](ping, link);
}

async function sendUntilAccepted(
  [fullest, ...simpler]: PingRequests,
  settings: Settings,
  evicted: AbortSignal,
): Promise<PingResponse> {
  let response = await sendRequest(fullest, settings, evicted);
  for (const request of simpler)
    if (CONTENT_REFUSED.includes(response.status)) response = await sendRequest(request, settings, evicted);
  return response;
}

/** Any failure but that of the database uses up an attempt, so that no ping stays pending for ever. */
async function deliver(sender: Sender, ping: PendingPing): Promise<PingResponse | Error> {
  let requests: PingRequests;
  try {
    requests = await requestsFor(sender, ping);
  } catch (error) {
    if (isOutage(error)) throw error;
    sender.onError(error);
    return new UnbuiltRequestError();
  }
  return sender.slots
    .run({ destinationId: ping.destination_id, fleet: ping.content.cards[0]?.fleet }, (evicted) =>
      sendUntilAccepted(requests, sender.settings, evicted),
    )
    .catch((error: unknown) => error as Error);
}

/** Tries to deliver a ping once, and records what came of it. Returns undefined if its turn has not come. */
export async function attemptPing(sender: Sender, ping: PendingPing): Promise<AttemptResult | undefined> {
  const { db } = sender;
  const { id, kind, gone_at } = ping.destination;
  const response = await deliver(sender, ping);
  if (response instanceof FleetBusyError) return undefined;
  const { status: code, retryAfterMs } =
    response instanceof Error ? { status: 0, retryAfterMs: 0 } : response;

  const willRetry = isRetryable(response) && ping.content.kind !== 'test' && ping.attempts + 1 < MAX_ATTEMPTS;
  const status = code >= 200 && code < 300 ? 'sent' : willRetry ? 'pending' : 'failed';
  if (kind === 'push' && (code === 404 || code === 410)) await deleteDestinations(db, { id });
  else if (code === 410) await setGoneAt(db, id, new Date());
  else if (gone_at && status === 'sent') await setGoneAt(db, id, null);
  await sender.record({ id: ping.id, status, detail: detailOf(response, kind) });
  return { status, waitMs: Math.min(MAX_WAIT_MS, Math.max(retryAfterMs, 1000 * 2 ** ping.attempts)) };
}
