import {
  type BulkResult,
  type BulkTriage,
  type Card,
  fleetsWith,
  MAX_UNDOABLE,
  type OwnerAction,
  statesIn,
  toCard,
} from '@agent-center/contracts';
import type { OwnerRefusal } from '@agent-center/contracts/lifecycle';
import { Problem } from '@agent-center/runtime';
import {
  changeOwners,
  type Grant,
  listCards,
  OWNER_CHUNK,
  type OwnerResult,
  type ScopedChange,
  sharedFleets,
} from '@agent-center/store';
import type { Reader } from '../access/identity.ts';
import type { ApiContext } from '../context.ts';
import { noSuchCard } from '../feed/card-page.ts';
import { resolvePerson } from '../people/resolve-person.ts';
import { fleetsToActIn, readableBy, requireCardToChange } from '../triage/responder.ts';
import { ownerUndoOf } from '../triage/undo.ts';

export interface OwnerRequest {
  action: OwnerAction;
  to?: string;
  take_over?: boolean;
}

const TAKE_OVER: Record<OwnerAction, string> = {
  take: 'To take over, send take_over: true.',
  release: 'To release it for them, send take_over: true.',
  assign: 'To assign it all the same, send take_over: true.',
};

const CONFLICTS: Record<Exclude<OwnerRefusal, 'taken'>, string> = {
  activity: 'Only an ask can have an owner, and this card is activity.',
  archived: 'This ask is resolved or archived, so its owner cannot change.',
};

export function alreadyTaken(owner: string, action: OwnerAction): Problem {
  return new Problem('conflict', `${owner} already has this. ${TAKE_OVER[action]}`, { owner });
}

/** With `fleet`, an assignee who may not respond there is refused. Without, such fleets are left out. */
export async function changeOf(
  context: ApiContext,
  caller: Reader,
  { action, to, take_over }: OwnerRequest,
  { grant, fleet }: { grant: Grant; fleet?: string },
): Promise<ScopedChange> {
  const person = to ? await resolvePerson(context, caller, to, { field: 'to', fleet }) : caller;
  return {
    owner: action === 'release' ? null : person.name,
    by: caller.name,
    take_over,
    at: new Date().toISOString(),
    fleets: sharedFleets(grant, fleetsWith(person.roles, 'responder')),
  };
}

/** `skipped` counts only the cards that were named. `onNamed` is told of each of those that the caller may change. */
async function changeAndCount(
  { db }: ApiContext,
  caller: Reader,
  change: ScopedChange,
  pages: Parameters<typeof changeOwners>[1],
  onNamed?: (result: OwnerResult) => void,
): Promise<BulkResult> {
  const total: BulkResult = { changed: 0, skipped: 0, undo: [] };
  await changeOwners(db, pages, { change, readable: readableBy(caller) }, (results, ids) => {
    const named = new Set(ids);
    total.skipped += named.size;
    for (const result of results) {
      const { before, after, refusal } = result;
      if (named.has(after.id)) onNamed?.(result);
      if (named.has(after.id) && !refusal) total.skipped -= 1;
      if (after === before) continue;
      if (++total.changed > MAX_UNDOABLE) total.undo = undefined;
      total.undo?.push(ownerUndoOf(before, after));
    }
  });
  return total;
}

export async function changeThrough(
  context: ApiContext,
  caller: Reader,
  change: ScopedChange,
  id: string,
): Promise<{ total: BulkResult; result?: OwnerResult }> {
  let result: OwnerResult | undefined;
  const total = await changeAndCount(context, caller, change, [[id]], (named) => (result = named));
  return { total, result };
}

export async function changeOwnerOfCard(
  context: ApiContext,
  caller: Reader,
  id: string,
  request: OwnerRequest,
): Promise<Card> {
  const { fleet } = await requireCardToChange(context.db, caller, id);
  const change = await changeOf(context, caller, request, { grant: caller.grant, fleet });
  const { result } = await changeThrough(context, caller, change, id);
  if (!result) throw noSuchCard();
  const { after, refusal } = result;
  if (refusal === 'taken') throw alreadyTaken(after.owner ?? '', request.action);
  if (refusal) throw new Problem('conflict', CONFLICTS[refusal]);
  return toCard(after);
}

/** Walks from newest to oldest. Only a card that was opened after `version` is unseen, since a take hides no repeat. */
async function* matchingIds(
  { db }: ApiContext,
  grant: Grant,
  { filter = {}, version = Infinity }: BulkTriage,
): AsyncIterable<string[]> {
  const { except_ids = [], except_causes, ...rest } = filter;
  const except = new Set(except_ids);
  const query = {
    category: 'attention',
    ...rest,
    except_cause: except_causes,
    states: statesIn(rest),
    order: 'recent',
    limit: OWNER_CHUNK,
  } as const;
  for (let after: Card | undefined; ;) {
    const cards = await listCards(db, grant, { ...query, after });
    const ids = cards.map(({ id }) => id).filter((id) => !except.has(id) && Number(id) <= version);
    if (ids.length > 0) yield ids;
    if (cards.length < OWNER_CHUNK) return;
    after = cards.at(-1);
  }
}

export async function changeOwnersInBulk(
  context: ApiContext,
  caller: Reader,
  bulk: BulkTriage & OwnerRequest,
): Promise<BulkResult> {
  const fleet = bulk.filter?.fleet;
  const grant = fleetsToActIn(caller, fleet);
  const change = await changeOf(context, caller, bulk, {
    grant,
    fleet: grant.length > 0 ? fleet : undefined,
  });
  if (bulk.filter) return changeAndCount(context, caller, change, matchingIds(context, grant, bulk));

  const ids = [...new Set(bulk.ids)];
  const pages = Array.from({ length: Math.ceil(ids.length / OWNER_CHUNK) }, (_, page) =>
    ids.slice(page * OWNER_CHUNK, (page + 1) * OWNER_CHUNK),
  );
  const items: Card[] = [];
  const total = await changeAndCount(context, caller, change, pages, ({ after }) =>
    items.push(toCard(after)),
  );
  return { ...total, items };
}
