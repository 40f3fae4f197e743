import { type Erasure, EVERY_FLEET, fleetsWith, newMessageId, routes } from '@agent-center/contracts';
import { type Endpoint, Problem, retryAfter, within } from '@agent-center/runtime';
import type { MessageQueue } from '@agent-center/runtime/queue';
import type { Grant } from '@agent-center/store';
import { deleteCard, findErasure, hasArrivingCards, listErasures } from '@agent-center/store/erasing';
import { z } from 'zod';
import { requireRole, requireRoleOver } from '../access/require-role.ts';
import type { ApiContext } from '../context.ts';
import { noSuchCard } from '../feed/card-page.ts';
import { requireFleet } from '../fleet/require-fleet.ts';
import { ErasureRun } from './run-erasure.ts';

/** On a small feed an erasure ends within this time, and one request is then enough. */
const REPLY_WAIT_MS = 3000;
const MAX_RUNNING_PER_PERSON = 3;

export interface Erasing {
  endpoints: Endpoint[];
  /** Interrupts the erasures that are running, and resolves once that is recorded. */
  stop: () => Promise<void>;
}

export function startErasing(context: ApiContext, queues: readonly MessageQueue[]): Erasing {
  const { on, db } = context;
  const stopping = new AbortController();
  const running = new Set<{ personId: string; ended: Promise<void> }>();

  async function requireErasure(grant: Grant, id: string): Promise<Erasure> {
    const erasure = z.guid().safeParse(id).success ? await findErasure(db, grant, id) : undefined;
    if (!erasure)
      throw new Problem('not-found', 'There is no such erasure. /api/v1/erasures lists the latest.');
    return erasure;
  }

  function admit(personId: string): void {
    if ([...running].filter((each) => each.personId === personId).length < MAX_RUNNING_PER_PERSON) return;
    const detail = `You have ${MAX_RUNNING_PER_PERSON} erasures or previews running. Wait for one of them to end.`;
    throw new Problem('rate-limited', detail, { headers: retryAfter(REPLY_WAIT_MS) });
  }

  const endpoints = [
    on(routes.erase, async ({ caller, body: { text, fleet, preview } }) => {
      if (fleet !== undefined) {
        requireRole(caller, 'fleet_admin', fleet);
        // A misspelt fleet would otherwise be reported as free of the text.
        await requireFleet(context, caller.grant, fleet);
      }
      const fleets = fleet !== undefined ? [fleet] : caller.grant === 'all' ? null : [...caller.grant];
      if (fleets && (await hasArrivingCards(db, fleets)))
        throw new Problem(
          'conflict',
          "An agent's cards or runs are still moving to this fleet, and would be missed. Try again shortly.",
        );
      admit(caller.id);
      const id = newMessageId(Date.now());
      const runContext = { ...context, queues, signal: stopping.signal };
      const run = new ErasureRun(runContext, { id, by: caller.name, fleets, preview }, text);
      const recorded = run.record();
      const entry = {
        personId: caller.id,
        ended: recorded.then(
          () => run.finish(),
          () => undefined,
        ),
      };
      running.add(entry);
      void entry.ended.then(() => running.delete(entry));
      await recorded;
      await within(REPLY_WAIT_MS, entry.ended);
      const body = await requireErasure(caller.grant, id);
      return body.status === 'running' ? { status: 202, body } : { status: 200, body };
    }),

    on(routes.listErasures, async ({ caller }) => ({
      status: 200,
      body: { items: await listErasures(db, caller.grant) },
    })),

    on(routes.getErasure, async ({ caller, params }) => {
      const erasure = await requireErasure(fleetsWith(caller.roles, 'reader'), params.id);
      for (const fleet of erasure.fleets ?? [EVERY_FLEET]) requireRole(caller, 'fleet_admin', fleet);
      return { status: 200, body: erasure };
    }),

    on(routes.deleteCard, async ({ caller, params }) => {
      const isDeleted = await deleteCard(db, params.id, caller.name, ({ fleet }) =>
        requireRoleOver(caller, 'fleet_admin', fleet, noSuchCard),
      );
      if (!isDeleted) throw noSuchCard();
      return { status: 204 };
    }),
  ];

  return {
    endpoints,
    async stop() {
      stopping.abort();
      await Promise.all([...running].map(({ ended }) => ended));
    },
  };
}
