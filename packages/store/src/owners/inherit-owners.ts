import { hasRole, kindOf, type StoredCard } from '@agent-center/contracts';
import { ownerChanged, withOwner } from '@agent-center/contracts/lifecycle';
import { CARD_OF_ASK, causesTable } from '../blockers/blocker-queries.ts';
import { asWaiting, joinerOf, type WaitingAsk } from '../blockers/waiting-ask.ts';
import type { Change } from '../feed/change.ts';
import { allows } from '../grant.ts';
import { findPeople } from '../people/known-people.ts';
import { type Queryable, type Rows, selectWhileLocked, sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import { handoversOf, type StoredHandover } from './handovers.ts';

type Joiner = StoredCard & WaitingAsk;

/** The ask of one cause that has waited longest in one fleet. */
interface OldestAsk extends Pick<StoredCard, 'fleet' | 'agent_id' | 'owner'> {
  /** @neverNull It is one of the given causes. */
  cause: string;
  is_blocker: boolean;
}

/**
 * The longest waiting comes first. Asks that leave in the same transaction do not count, so a blocker that ends and
 * comes back has no owner. A cause with no parts has one ask at most, and so one fleet.
 */
function oldestAsksOf(causes: readonly string[], leavingIds: readonly string[]): Rows<OldestAsk> {
  return sql`
    SELECT wanted.cause, c.fleet, c.agent_id, c.owner,
      EXISTS (SELECT FROM blockers WHERE cause = wanted.cause OFFSET 0) AS is_blocker
    FROM ${causesTable(causes)}, LATERAL (
      SELECT fleet FROM blocker_parts WHERE cause = wanted.cause AND cards > 0
      UNION (SELECT fleet FROM waiting_asks WHERE cause = wanted.cause LIMIT 1)
    ) part, LATERAL (
      SELECT c.fleet, c.agent_id, c.owner, w.waiting_since FROM waiting_asks w, ${CARD_OF_ASK}
      WHERE w.cause = wanted.cause AND w.fleet = part.fleet AND c.shelf BETWEEN 100 AND 199
        AND c.id <> ALL(${arrayText(leavingIds)}::bigint[])
      ORDER BY w.waiting_since, w.card_id LIMIT 1
    ) c ORDER BY c.waiting_since`;
}

/** Who is to have an ask that joins, best first. One that comes with an owner keeps that, unless it is being replaced. */
function candidatesFor(
  ask: Joiner,
  oldest: readonly OldestAsk[],
  handovers: readonly StoredHandover[],
): string[] {
  const underWay = handovers.find(
    ({ cause, is_done, change }) => cause === ask.cause && !is_done && allows(change.fleets, ask.fleet),
  );
  if (underWay) {
    const next = ownerChanged(ask, underWay.change);
    const { owner } = typeof next === 'string' ? ask : next;
    return owner ? [owner] : [];
  }
  if (ask.owner) return [ask.owner];
  const ofCause = oldest.filter(({ cause }) => cause === ask.cause);
  const inFleet = ofCause.find(({ fleet }) => fleet === ask.fleet);
  if (!inFleet) return ofCause.flatMap(({ owner }) => owner ?? []);
  // One agent's asks with the same words are no blocker.
  const isApart = kindOf(ask.cause) === 'words' && !inFleet.is_blocker && inFleet.agent_id === ask.agent_id;
  return inFleet.owner && !isApart ? [inFleet.owner] : [];
}

/** Gives each ask the first of its candidates who may respond in its fleet. With none, it is left to escalate. */
async function chooseOwners(
  tx: Queryable,
  candidates: ReadonlyMap<StoredCard, readonly string[]>,
): Promise<void> {
  const names = [...candidates.values()].flat();
  const people = names.length > 0 ? await findPeople(tx, names) : undefined;
  const now = new Date().toISOString();
  for (const [ask, own] of candidates) {
    const owner = own.find((name) => hasRole(people?.get(name)?.roles ?? {}, 'responder', ask.fleet)) ?? null;
    if (owner !== ask.owner) Object.assign(ask, withOwner(ask, owner, now));
  }
}

function leavingIdsOf(changes: readonly Change[]): string[] {
  return changes.flatMap(({ before, after }) => {
    const was = asWaiting(before);
    return was && was.cause !== asWaiting(after)?.cause ? was.id : [];
  });
}

/**
 * Gives the asks that join a blocker its owner. They are changed in place, and must not have been written yet.
 * An ask that comes back from the archive loses an owner who has left meanwhile.
 *
 * Call what it returns right behind the statement that locks the feed's counter. If that gives false, one of the
 * blockers has begun to change hands since, and the transaction must start again.
 */
export async function inheritOwners(
  tx: Queryable,
  changes: readonly Change[],
  hasOwners: boolean,
): Promise<() => Promise<boolean>> {
  const joiners = changes.flatMap((change) => joinerOf(change) ?? []);
  const causes = joiners.map(({ cause }) => cause);
  const [oldest, handovers] =
    hasOwners && joiners.length > 0
      ? await selectWhileLocked(tx, oldestAsksOf(causes, leavingIdsOf(changes)), handoversOf(causes))
      : [[], []];
  await chooseOwners(tx, new Map(joiners.map((ask) => [ask, candidatesFor(ask, oldest, handovers)])));

  return async () => {
    if (joiners.length === 0) return true;
    const known = new Set(handovers.map(({ id }) => id));
    const [latest] = await selectWhileLocked(tx, handoversOf(causes));
    return latest.every(({ id }) => known.has(id));
  };
}
