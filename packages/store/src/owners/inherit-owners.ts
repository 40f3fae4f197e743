import { hasRole, kindOf, type StoredCard } from '@agent-center/contracts';
import { ownerChanged, withOwner } from '@agent-center/contracts/lifecycle';
import { CARD_OF_ASK } from '../blockers/blocker-queries.ts';
import { asWaiting, joinerOf, type WaitingAsk } from '../blockers/waiting-ask.ts';
import type { Change } from '../feed/change.ts';
import { allows } from '../grant.ts';
import { findPeople } from '../people/known-people.ts';
import { type Queryable, type Rows, selectWhileLocked, sql } from '../sql.ts';
import { arrayText, table } from '../table.ts';
import { handoversOf, type StoredHandover } from './handovers.ts';
import { IS_OWNED_ASK } from './owned-asks.ts';

type Joiner = StoredCard & WaitingAsk;
type PartKey = Pick<WaitingAsk, 'cause' | 'fleet'>;

/** Who has a cause's asks, as an ask that joins it in one fleet needs to know. */
interface PartOwners {
  /** @neverNull It is one of those given. */
  key: string;
  /** The owner and the agent of the ask that has waited longest in this fleet. */
  owner: string | null;
  agent_id: string | null;
  is_blocker: boolean;
  /** If no ask waits in this fleet: the owners in other fleets, whoever has most first. */
  elsewhere: string[];
}

const keyOf = ({ cause, fleet }: PartKey): string => `${cause} ${fleet}`;

/** Asks that leave in the same transaction do not count, so a blocker that ends and comes back has no owner. */
function ownersOfParts(parts: readonly PartKey[], leavingIds: readonly string[]): Rows<PartOwners> {
  const distinct = [...new Map(parts.map((part) => [keyOf(part), part])).values()];
  const stays = sql`c.id <> ALL(${arrayText(leavingIds)}::bigint[])`;
  return sql`
    SELECT wanted.key, oldest.owner, oldest.agent_id,
      oldest.owner IS NOT NULL AND EXISTS (SELECT FROM blockers WHERE cause = wanted.cause OFFSET 0) AS is_blocker,
      ARRAY(
        SELECT c.owner FROM cards c WHERE oldest.agent_id IS NULL AND c.cause = wanted.cause AND ${IS_OWNED_ASK} AND ${stays}
        GROUP BY c.owner ORDER BY count(*) DESC, c.owner
      ) AS elsewhere
    FROM ${table(distinct, { key: ['text', keyOf], cause: 'text', fleet: 'text' })} wanted LEFT JOIN LATERAL (
      SELECT c.owner, c.agent_id FROM waiting_asks w, ${CARD_OF_ASK}
      WHERE w.cause = wanted.cause AND w.fleet = wanted.fleet AND c.shelf BETWEEN 100 AND 199 AND ${stays}
      ORDER BY w.waiting_since, w.card_id LIMIT 1
    ) oldest ON true`;
}

/** Who is to have an ask that joins, best first. One that comes with an owner keeps that, unless it is being replaced. */
function candidatesFor(
  ask: Joiner,
  part: PartOwners | undefined,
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
  if (!part?.owner) return part?.elsewhere ?? [];
  // One agent's asks with the same words are no blocker.
  const isApart = kindOf(ask.cause) === 'words' && !part.is_blocker && part.agent_id === ask.agent_id;
  return isApart ? [] : [part.owner];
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
  const [parts, handovers] =
    hasOwners && joiners.length > 0
      ? await selectWhileLocked(tx, ownersOfParts(joiners, leavingIdsOf(changes)), handoversOf(causes))
      : [[], []];
  const partsByKey = new Map(parts.map((part) => [part.key, part]));
  await chooseOwners(
    tx,
    new Map(joiners.map((ask) => [ask, candidatesFor(ask, partsByKey.get(keyOf(ask)), handovers)])),
  );

  return async () => {
    if (joiners.length === 0) return true;
    const known = new Set(handovers.map(({ id }) => id));
    const [latest] = await selectWhileLocked(tx, handoversOf(causes));
    return latest.every(({ id }) => known.has(id));
  };
}
