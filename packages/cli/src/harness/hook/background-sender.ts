import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, NewPost } from '@agent-center/client';
import { sendReport } from '../../posting/send-report.ts';
import { actAs, chooseTarget } from '../../profiles/index.ts';
import { HARNESSES } from '../harnesses/index.ts';
import { placeOf } from '../run/place.ts';
import { watchTurn } from '../run/watch-turn.ts';
import { type HookPost, type PendingPost, CHILD_INPUT_VARIABLE, recordingLastError } from './pending-post.ts';
import { askGroup, withTerminal } from './posts.ts';
import { recordEvent } from './record-event.ts';
import { Session } from './session.ts';
import { shortHash } from './short-hash.ts';

/** Long enough for a server to restart, and short enough that senders do not pile up while it is down. */
const TIMEOUTS = { timeoutMs: 10_000, retryForMs: 60_000 };
const CHECK_INTERVAL_MS = 100;
/** It is nobody's turn if the session ends at once, as `claude -p` does, or if a queued prompt follows. */
const YOUR_TURN_DELAY_MS = 3000;

/** Lets every part finish before it throws, so that a report which fails cannot hold up or cut short an ask. */
async function allOf(parts: (Promise<void> | undefined)[]): Promise<void> {
  for (const result of await Promise.allSettled(parts.filter((part) => part !== undefined)))
    if (result.status === 'rejected') throw result.reason;
}

async function postAsk(client: Client, post: NewPost, isOpen: () => boolean): Promise<void> {
  if (!isOpen()) return;
  // An ask that was answered while the server was down must not appear afterwards.
  const answered = new AbortController();
  const watch = setInterval(() => isOpen() || answered.abort(), CHECK_INTERVAL_MS);
  // When one event fires two hooks, both derive the same key, so the post counts once.
  const idempotency_key = shortHash(JSON.stringify(post));
  try {
    await client.post({ ...post, idempotency_key }, { signal: answered.signal });
  } catch (error) {
    if (!answered.signal.aborted) throw error;
  } finally {
    clearInterval(watch);
  }
}

async function sendPost(
  client: Client,
  { harness }: PendingPost,
  session: Session,
  { post, ask }: HookPost,
): Promise<void> {
  if (!ask) return void (await client.post(post));
  await postAsk(client, { ...post, group_key: askGroup(harness, ask) }, () => session.isOpen(ask));
  // If the ask was answered meanwhile, its resolve may have arrived before the post, so it is resolved again.
  if (!session.isOpen(ask)) await client.resolve(askGroup(harness, ask));
}

async function sendRun(client: Client, pending: PendingPost, session: Session): Promise<void> {
  const { harness, report, isPrompt, yourTurn } = pending;
  if (!report) return;
  const place = await placeOf(HARNESSES[harness], report.folder, isPrompt);
  await allOf([
    sendReport(client, { ...report, ...place }, { wait: false }),
    yourTurn &&
      sleep(YOUR_TURN_DELAY_MS).then(() =>
        sendPost(client, pending, session, {
          ...yourTurn,
          post: withTerminal(yourTurn.post, place.terminal),
        }),
      ),
  ]);
}

async function resolveAsks(
  client: Client,
  { harness, answered }: PendingPost,
  session: Session,
): Promise<void> {
  for (const ask of answered) {
    await client.resolve(askGroup(harness, ask));
    session.markResolved(ask);
  }
}

async function send(pending: PendingPost, session: Session): Promise<void> {
  const sendAll = (client: Client): Promise<void> =>
    allOf([
      pending.card && sendPost(client, pending, session, pending.card),
      resolveAsks(client, pending, session),
      sendRun(client, pending, session),
    ]);
  await recordingLastError(() => actAs(chooseTarget(pending), 'agent', sendAll, TIMEOUTS));
  session.removeIfEmpty();
}

/** Does what a hook would, if the turn ends in a way that fires none. */
async function sendSilentEnd(pending: PendingPost, session: Session): Promise<void> {
  const { origin, settings, profile, watchesTurn } = pending;
  if (!watchesTurn || !origin.transcript) return;
  const harness = HARNESSES[pending.harness];
  const end = await watchTurn(harness, session, origin.transcript, watchesTurn);
  const changes = end && recordEvent(harness, { ...end, ...origin }, session, settings);
  if (changes) await send({ ...changes, harness: harness.id, origin, settings, profile }, session);
}

/** The background process: it sends what a hook has to say, with the retries that the hook has no time for. */
export async function deliver(): Promise<void> {
  const sent = process.env[CHILD_INPUT_VARIABLE];
  if (!sent) return;
  const pending = JSON.parse(sent) as PendingPost;
  const session = Session.of(pending.harness, pending.origin.session);
  await Promise.all([send(pending, session), sendSilentEnd(pending, session)]);
}
