import {
  type AuditAction,
  type DestinationChange,
  type DestinationWithSecret,
  routes,
} from '@agent-center/contracts';
import type { Endpoint } from '@agent-center/runtime';
import { audited, type Transaction } from '@agent-center/store';
import {
  deleteDestinations,
  listPings,
  lockDestinations,
  saveChangedDestination,
  saveDestination,
  type StoredDestination,
  withLastPings,
} from '@agent-center/store/pings';
import { z } from 'zod';
import type { Reader } from '../access/identity.ts';
import { matchWithin } from '../agents/resolve-agent.ts';
import type { ApiContext } from '../context.ts';
import { readCursor, toPage } from '../paging.ts';
import { checkPeriod } from '../period.ts';
import { checkAddress } from './check-address.ts';
import { changedDestination, destinationFrom, toDestination } from './destination-fields.ts';
import {
  listManagedDestinations,
  redactorFor,
  requireManagedDestination,
  requireRoom,
} from './managed-destinations.ts';
import { sendTestPing } from './test-ping.ts';

/** A webhook's signing secret is shown once, in the reply to the request that made it. */
function withSecret(stored: StoredDestination, isNew = false): DestinationWithSecret {
  return { ...toDestination(stored), secret: (isNew && stored.secret) || undefined };
}

function replacedBy(change: z.output<typeof DestinationChange>): string[] | undefined {
  const { url, token, routing_key, rotate_secret } = change;
  const hasSecret = token !== undefined || routing_key !== undefined || rotate_secret;
  const replaced = [url ? 'address' : [], hasSecret ? 'secret' : []].flat();
  return replaced.length > 0 ? replaced : undefined;
}

export function destinationEndpoints(context: ApiContext): Endpoint[] {
  const { on, db, settings } = context;

  /** `replaced` says which of the parts that no reply or entry shows are new. */
  function changeAudited(
    { name: by }: Reader,
    action: AuditAction,
    write: (tx: Transaction) => Promise<StoredDestination>,
    replaced?: string[],
  ): Promise<StoredDestination> {
    return audited(
      db,
      (tx) => lockDestinations(tx).then(() => write(tx)),
      (saved) => {
        const { name, created_at, gone_at, next_digest_at, ...detail } = toDestination(saved);
        return { by, action, target: name, detail: { ...detail, replaced } };
      },
    );
  }

  return [
    on(routes.listDestinations, async ({ caller }) => {
      const found = await withLastPings(db, (await listManagedDestinations(db, caller)).map(toDestination));
      const redact = await redactorFor(
        db,
        caller,
        found.flatMap(({ last_ping }) => last_ping ?? []),
      );
      const items = found.map((each) => ({ ...each, last_ping: each.last_ping && redact(each.last_ping) }));
      return { status: 200, body: { items } };
    }),

    on(routes.addDestination, async ({ caller, body }) => {
      const match = await matchWithin(db, caller, 'fleet_admin', body.match);
      const destination = destinationFrom({ ...body, match }, settings);
      if (body.kind !== 'email') await checkAddress('url', destination.url, settings);
      const added = await changeAudited(caller, 'destination.add', async (tx) => {
        await requireRoom(tx, match);
        return saveDestination(tx, destination);
      });
      return { status: 201, body: withSecret(added, body.kind === 'webhook') };
    }),

    on(routes.changeDestination, async ({ caller, params, body }) => {
      if (body.url) await checkAddress('url', body.url, settings);
      const write = async (tx: Transaction): Promise<StoredDestination> => {
        const found = await requireManagedDestination(tx, caller, params.id);
        const match = body.match ? await matchWithin(tx, caller, 'fleet_admin', body.match) : found.match;
        if (match.fleet !== found.match.fleet) await requireRoom(tx, match);
        return saveChangedDestination(tx, found, changedDestination(found, { ...body, match }));
      };
      const changed = await changeAudited(caller, 'destination.change', write, replacedBy(body));
      return { status: 200, body: withSecret(changed, body.rotate_secret) };
    }),

    on(routes.deleteDestination, async ({ caller, params: { id } }) => {
      await changeAudited(caller, 'destination.delete', async (tx) => {
        const found = await requireManagedDestination(tx, caller, id);
        await deleteDestinations(tx, { id });
        return found;
      });
      return { status: 204 };
    }),

    on(routes.testDestination, async ({ caller, params }) => ({
      status: 200,
      body: await sendTestPing(context, (await requireManagedDestination(db, caller, params.id)).id),
    })),

    on(routes.listPings, async ({ caller, params, query }) => {
      checkPeriod(query);
      const { limit, cursor } = query;
      const { id } = await requireManagedDestination(db, caller, params.id);
      const found = await listPings(db, id, {
        ...query,
        limit: limit + 1,
        after: readCursor(z.guid(), cursor),
      });
      const redact = await redactorFor(db, caller, found);
      return { status: 200, body: toPage(found.map(redact), limit, (ping) => ping.id) };
    }),
  ];
}
