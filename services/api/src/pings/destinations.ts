import { randomBytes, randomUUID } from 'node:crypto';
import {
  type AuditAction,
  type Destination,
  type DestinationKind,
  MAX_DESTINATIONS,
  routes,
} from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import { audited, type Transaction } from '@agent-center/store';
import {
  deleteDestinations,
  listDestinations,
  listPings,
  lockDestinations,
  saveDestination,
  type StoredDestination,
  withLastPings,
} from '@agent-center/store/pings';
import { z } from 'zod';
import type { Reader } from '../access/identity.ts';
import type { ApiContext } from '../context.ts';
import { readCursor, toPage } from '../paging.ts';
import { withAgentSlug } from './agent-slug.ts';
import { checkAddress } from './check-address.ts';
import { requireLockedDestination, requireDestination } from './require-destination.ts';
import { sendTestPing } from './test-ping.ts';

function toDestination({
  id,
  kind,
  name,
  url,
  match,
  min_priority,
  created_at,
  gone_at,
}: StoredDestination): Destination {
  return {
    id,
    kind: kind as DestinationKind,
    name,
    host: new URL(url).host,
    match,
    min_priority,
    created_at,
    gone_at,
  };
}

export function destinationEndpoints(context: ApiContext): Endpoint[] {
  const { on, db, settings } = context;

  function changeAudited(
    { name: by }: Reader,
    action: AuditAction,
    write: (tx: Transaction) => Promise<StoredDestination>,
  ): Promise<Destination> {
    return audited(
      db,
      async (tx) => toDestination(await write(tx)),
      ({ name, created_at, gone_at, ...detail }) => ({ by, action, target: name, detail }),
    );
  }

  return [
    on(routes.listDestinations, async () => ({
      status: 200,
      body: { items: await withLastPings(db, (await listDestinations(db, null)).map(toDestination)) },
    })),

    on(routes.addDestination, async ({ caller, body: { kind, url, name, token, match, min_priority } }) => {
      await checkAddress('url', url, settings);
      const secret = kind === 'webhook' ? `whsec_${randomBytes(32).toString('base64')}` : undefined;
      const added = await changeAudited(caller, 'destination.add', async (tx) => {
        await lockDestinations(tx);
        if ((await listDestinations(tx, null)).length >= MAX_DESTINATIONS)
          throw new Problem('conflict', `There may be ${MAX_DESTINATIONS} destinations. Delete one first.`);
        return saveDestination(tx, {
          id: randomUUID(),
          kind,
          name: name ?? new URL(url).host,
          url,
          secret: secret ?? token ?? null,
          match: withAgentSlug(match),
          min_priority,
          quiet_hours: null,
          owner: null,
          fleets: 'all',
          created_at: new Date().toISOString(),
          lapses_at: null,
          gone_at: null,
        });
      });
      return { status: 201, body: { ...added, secret } };
    }),

    on(routes.changeDestination, async ({ caller, params, body }) => ({
      status: 200,
      body: await changeAudited(caller, 'destination.change', async (tx) => {
        const changed = { ...(await requireLockedDestination(tx, null, params.id)), ...body };
        return saveDestination(tx, { ...changed, match: withAgentSlug(changed.match) });
      }),
    })),

    on(routes.deleteDestination, async ({ caller, params: { id } }) => {
      await changeAudited(caller, 'destination.delete', async (tx) => {
        const found = await requireLockedDestination(tx, null, id);
        await deleteDestinations(tx, { id });
        return found;
      });
      return { status: 204 };
    }),

    on(routes.testDestination, async ({ params }) => ({
      status: 200,
      body: await sendTestPing(context, (await requireDestination(db, null, params.id)).id),
    })),

    on(routes.listPings, async ({ params, query: { limit, cursor } }) => {
      const { id } = await requireDestination(db, null, params.id);
      const found = await listPings(db, id, { limit: limit + 1, before: readCursor(z.guid(), cursor) });
      return { status: 200, body: toPage(found, limit, (ping) => ping.id) };
    }),
  ];
}
