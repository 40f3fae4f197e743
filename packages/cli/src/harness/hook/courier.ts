import type { Client, NewPost } from '@agent-center/client';
import { actAs, chooseTarget } from '../../profiles/index.ts';
import { type Errand, ERRAND_VARIABLE, noteTrouble } from './errand.ts';
import { askGroup } from './posts.ts';
import { digest, Session } from './session.ts';

/** Long enough for a server to restart, and short enough that couriers do not pile up while it is away. */
const PATIENCE = { timeoutMs: 10_000, retryForMs: 60_000 };
const WATCH_MS = 100;

async function raise(client: Client, post: NewPost, isOpen: () => boolean): Promise<void> {
  if (!isOpen()) return;
  // An ask that was answered while the server was away must not flash up afterwards.
  const answered = new AbortController();
  const watch = setInterval(() => isOpen() || answered.abort(), WATCH_MS);
  // The same for two hooks that one event fired.
  const idempotency_key = digest(JSON.stringify(post));
  try {
    await client.post({ ...post, idempotency_key }, { signal: answered.signal });
  } catch (error) {
    if (!answered.signal.aborted) throw error;
  } finally {
    clearInterval(watch);
  }
}

async function carryOut(
  client: Client,
  { harness, session: id, post, ask, answered }: Errand,
): Promise<void> {
  const session = new Session(id);
  if (post && ask) {
    await raise(client, { ...post, group_key: askGroup(harness, ask) }, () => session.ask === ask);
    // Its resolve may have overtaken it.
    if (session.ask !== ask) answered.push(ask);
  } else if (post) await client.post(post);

  for (const each of answered) {
    await client.resolve(askGroup(harness, each));
    session.markResolved(each);
  }
}

/** Tells the server what a hook found, with the retries that a hook has no time for. */
export async function deliver(): Promise<void> {
  const sent = process.env[ERRAND_VARIABLE];
  if (!sent) return;
  const errand = JSON.parse(sent) as Errand;
  await noteTrouble(() =>
    actAs(chooseTarget(errand), 'agent', (client) => carryOut(client, errand), PATIENCE),
  );
}
