import {
  type BulkResult,
  type BulkTriage,
  type Card,
  routes,
  statesIn,
  type TriageAction,
} from '@agent-center/contracts';
import { isOwnerAction, type TriageRefusal, TRIAGE_ACTIONS } from '@agent-center/contracts/lifecycle';
import { type Endpoint, Problem } from '@agent-center/runtime';
import type { Reader } from '../access/identity.ts';
import type { ApiContext } from '../context.ts';
import { changeOwnersInBulk } from '../owners/owner-actions.ts';
import { checkFilter } from '../feed/check-filter.ts';
import { withNamesResolved } from '../feed/named-filter.ts';
import { fleetsToActIn, refuseMissingCard } from './responder.ts';
import { summarise, triageBy, triageCards, type Triaged, triageMatching, undoCards } from './triage.ts';

const CONFLICTS: Record<TriageRefusal, string> = {
  unseen: 'The card has fired again since you saw it. Read it again, then retry with its new count.',
  archived: 'An archived card cannot be snoozed. Unarchive it first.',
  'group-open': 'A newer card of this group is open. Archive that one first, or work on it instead.',
};

function listed(results: readonly Triaged[], asked: number): BulkResult {
  return { ...summarise(results, asked), items: results.map(({ card }) => card) };
}

interface CardCall {
  caller: Reader;
  params: { id: string };
  query?: { seen?: number };
  body?: { until: string };
}

export function triageEndpoints(context: ApiContext): Endpoint[] {
  const { on, db } = context;

  async function triageOne(
    { caller, params, query, body }: CardCall,
    action: TriageAction,
  ): Promise<{ status: 200; body: Card }> {
    const target = { id: params.id, seen: query?.seen };
    const [result] = await triageCards(
      { db, grant: caller.grant },
      [target],
      triageBy(caller, action, body?.until),
    );
    if (!result) return refuseMissingCard(db, caller, params.id);
    if (result.refusal) throw new Problem('conflict', CONFLICTS[result.refusal]);
    return { status: 200, body: result.card };
  }

  async function triageMany(caller: Reader, bulk: BulkTriage): Promise<BulkResult> {
    const { action, until, ids, version, undo = [] } = bulk;
    if (bulk.filter) checkFilter(bulk.filter, statesIn(bulk.filter), 'filter.');
    const filter = bulk.filter && (await withNamesResolved(context, caller, bulk.filter, 'filter.owner'));
    if (isOwnerAction(action)) return changeOwnersInBulk(context, caller, { ...bulk, action, filter });

    const scope = {
      db,
      grant: fleetsToActIn(caller, filter?.fleet),
      version,
      seen: new Map(Object.entries(bulk.seen ?? {})),
    };
    if (action === 'undo') return listed(await undoCards(scope, undo, caller.name), undo.length);

    const triage = triageBy(caller, action, until);
    if (filter) return triageMatching(scope, filter, triage);
    const targets = [...new Set(ids)].map((id) => ({ id }));
    return listed(await triageCards(scope, targets, triage), targets.length);
  }

  return [
    ...TRIAGE_ACTIONS.map((action) => on(routes[action], (call) => triageOne(call, action))),

    on(routes.readAll, async ({ caller, query }) => {
      checkFilter(query);
      const grant = fleetsToActIn(caller, query.fleet);
      await triageMatching(
        { db, grant },
        await withNamesResolved(context, caller, query),
        triageBy(caller, 'read'),
      );
      return { status: 204 };
    }),

    on(routes.bulk, async ({ caller, body }) => {
      const { undo, ...result } = await triageMany(caller, body);
      return { status: 200, body: body.undoable ? { ...result, undo } : result };
    }),
  ];
}
