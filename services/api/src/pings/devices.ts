import { ECDH, randomUUID } from 'node:crypto';
import {
  type Device,
  DEVICE_EXPIRY_DAYS,
  MAX_DEVICES_PER_READER,
  type PushKeys,
  routes,
} from '@agent-center/contracts';
import { secondsAfter } from '@agent-center/contracts/lifecycle';
import { type Endpoint, invalid, Problem, retryAfter, unauthenticated } from '@agent-center/runtime';
import { liveReaderTokens } from '@agent-center/store';
import {
  deleteDestinations,
  listDestinations,
  listPings,
  loadVapidKeys,
  lockDestinations,
  saveDestination,
  type StoredDestination,
  withLastPings,
} from '@agent-center/store/pings';
import { withAgentSlug } from '../agents/resolve-agent.ts';
import type { ApiContext } from '../context.ts';
import { checkAddress } from './check-address.ts';
import { requireLockedDestination, requireDestination } from './require-destination.ts';
import { sendTestPing } from './test-ping.ts';

const MIN_TEST_INTERVAL_MS = 2000;

function toDevice({
  id,
  name,
  match,
  min_priority,
  quiet_hours,
  created_at,
  lapses_at,
}: StoredDestination): Device {
  return { id, name, match, min_priority, quiet_hours, created_at, lapses_at: lapses_at ?? created_at };
}

function checkKeys({ p256dh }: PushKeys): void {
  try {
    ECDH.convertKey(p256dh, 'prime256v1', 'base64url');
  } catch {
    throw invalid([{ loc: 'keys.p256dh', msg: 'Send the key as the browser gave it.' }]);
  }
}

function newDevice(owner: string, url: string, now: string): StoredDestination {
  return {
    id: randomUUID(),
    kind: 'push',
    name: 'Browser',
    url,
    secret: null,
    match: {},
    min_priority: 'urgent',
    quiet_hours: null,
    owner,
    fleets: [],
    digest: null,
    created_at: now,
    lapses_at: null,
    gone_at: null,
  };
}

export function deviceEndpoints(context: ApiContext): Endpoint[] {
  const { on, db, settings } = context;
  return [
    on(routes.listDevices, async ({ caller }) => {
      const { publicKey } = await loadVapidKeys(db, (await import('web-push')).generateVAPIDKeys);
      const items = await withLastPings(db, (await listDestinations(db, caller.id)).map(toDevice));
      return { status: 200, body: { items, public_key: publicKey } };
    }),

    on(
      routes.registerDevice,
      async ({ caller: { id: owner, grant, tokenHash }, body: { endpoint: url, keys, ...preferences } }) => {
        checkKeys(keys);
        await checkAddress('endpoint', url, settings);
        const now = new Date().toISOString();
        const saved = await db.$transaction(async (tx) => {
          await lockDestinations(tx);
          // Checking the address takes time, and a device must not outlive a sign-out that came meanwhile.
          if (tokenHash && (await liveReaderTokens(tx, [tokenHash], new Date())).size === 0)
            throw unauthenticated('You have been signed out. Sign in again.');
          const owned = await listDestinations(tx, owner);
          const existing = owned.find((device) => device.url === url);
          if (!existing && owned.length >= MAX_DEVICES_PER_READER)
            throw new Problem(
              'conflict',
              `You may have ${MAX_DEVICES_PER_READER} devices. Delete one first.`,
            );
          // Someone else may have registered this browser before, and their cards must stop arriving on it.
          if (!existing) await deleteDestinations(tx, { kind: 'push', url });
          const device = { ...(existing ?? newDevice(owner, url, now)), ...preferences };
          return saveDestination(tx, {
            ...device,
            match: preferences.match ? await withAgentSlug(tx, grant, preferences.match) : device.match,
            secret: JSON.stringify(keys),
            fleets: grant,
            lapses_at: secondsAfter(now, DEVICE_EXPIRY_DAYS * 86_400),
          });
        });
        return { status: 200, body: toDevice(saved) };
      },
    ),

    on(routes.changeDevice, async ({ caller, params, body }) => {
      const saved = await db.$transaction(async (tx) => {
        const device = await requireLockedDestination(tx, caller.id, params.id);
        const match = body.match ? await withAgentSlug(tx, caller.grant, body.match) : device.match;
        return saveDestination(tx, { ...device, ...body, match });
      });
      return { status: 200, body: toDevice(saved) };
    }),

    on(routes.deleteDevice, async ({ caller, params: { id } }) => {
      await requireDestination(db, caller.id, id);
      await deleteDestinations(db, { id });
      return { status: 204 };
    }),

    on(routes.testDevice, async ({ caller, params }) => {
      const { id } = await requireDestination(db, caller.id, params.id);
      const [last] = await listPings(db, id, { limit: 1 });
      const waitMs = last ? Date.parse(last.created_at) + MIN_TEST_INTERVAL_MS - Date.now() : 0;
      if (waitMs > 0)
        throw new Problem('rate-limited', 'It was pinged a moment ago. Try again shortly.', {
          headers: retryAfter(waitMs),
        });
      return { status: 200, body: await sendTestPing(context, id) };
    }),
  ];
}
