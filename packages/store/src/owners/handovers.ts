import { randomUUID } from 'node:crypto';
import { stateOf, type StoredCard } from '@agent-center/contracts';
import { type OwnerChange, ownerChanged } from '@agent-center/contracts/lifecycle';
import { causesTable, partsOf } from '../blockers/blocker-queries.ts';
import { areBlocker, type Part, sumOf } from '../blockers/parts.ts';
import type { Database } from '../database.ts';
import { cardsWhere, hasIdIn } from '../feed/card-queries.ts';
import { allows, type Grant, granted } from '../grant.ts';
import { type Rows, select, sql, type Sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import { withCounterLock } from '../version-counters.ts';
import { sharedFleets } from './shared-fleets.ts';

// A blocker of thousands cannot change hands in one transaction, because its agents' posts would wait for that.
// So the decision is stored first, as a handover, and the cards follow in chunks. While a handover is under way,
// no other begins for its cause and fleets, and asks that join go by it. If its process dies, another finishes it.

/** A change of owner, and the fleets whose asks it applies to. */
export interface ScopedChange extends OwnerChange {
  fleets: Grant;
}

export interface Handover {
  id: string;
  causes: string[];
  change: ScopedChange;
}

export interface StoredHandover {
  cause: string;
  id: string;
  change: ScopedChange;
  is_done: boolean;
}

const DATABASE_TIME: Sql = sql`(now() AT TIME ZONE 'UTC')`;

export function handoversOf(causes: readonly string[]): Rows<StoredHandover> {
  return sql`
    SELECT h.cause, h.id, h.change, h.is_done FROM ${causesTable(causes)},
    LATERAL (SELECT * FROM handovers WHERE cause = wanted.cause OFFSET 0) h`;
}

/** One agent's asks with the same words share a cause without being a blocker, and so are taken one by one. */
function isTakenAsOne(parts: readonly Part[]): boolean {
  return sumOf(parts, 'cards') < 2 || areBlocker(parts);
}

const causesOf = (asks: readonly StoredCard[]): string[] => [
  ...new Set(asks.flatMap(({ cause }) => cause ?? [])),
];

/**
 * Decides that the change applies to the blockers of those cards that it may change. A lone ask counts as one,
 * since another may be joining it. `readable` is the grant by which the person sees blockers.
 *
 * It returns undefined if an earlier handover is in the way. Holding the feed's counter puts decisions in one
 * order, and means that an ask which is joining has either been committed or will see this one.
 */
export function beginHandover(
  db: Database,
  ids: readonly string[],
  change: ScopedChange,
  readable: Grant,
): Promise<Handover | undefined> {
  return withCounterLock(db, 'feed', async (tx) => {
    const [cards] = await select(tx, cardsWhere(sql`${hasIdIn(ids)}`));
    const asks = cards.filter((card) => allows(change.fleets, card.fleet) && stateOf(card) === 'open');
    const [earlier, parts] = await select(
      tx,
      handoversOf(causesOf(asks)),
      partsOf(causesOf(asks), granted(readable, 'p.fleet')),
    );
    const isInTheWay = (other: StoredHandover): boolean =>
      !other.is_done && sharedFleets(other.change.fleets, change.fleets).length > 0;
    if (earlier.some(isInTheWay)) return undefined;

    const causes = causesOf(asks.filter((ask) => typeof ownerChanged(ask, change) !== 'string')).filter(
      (cause) => isTakenAsOne(parts.filter((part) => part.cause === cause)),
    );
    const id = randomUUID();
    await tx.$executeRaw`
      INSERT INTO handovers (cause, id, change, is_done, touched_at)
      SELECT unnest(${arrayText(causes)}::text[]), ${id}::uuid, ${JSON.stringify(change)}::json, false, ${DATABASE_TIME}`;
    return { id, causes, change };
  });
}

/** A condition on the rows of a handover that is still under way. */
function isUnderWay({ id, causes }: Handover): Sql {
  return sql`cause = ANY(${arrayText(causes)}::text[]) AND id = ${id}::uuid AND NOT is_done`;
}

/** Shows that its process is alive. It has no rows if another process has finished it. */
export function touch(handover: Handover): Rows<{ cause: string }> {
  return sql`UPDATE handovers SET touched_at = ${DATABASE_TIME} WHERE ${isUnderWay(handover)} RETURNING cause`;
}

/** Its rows stay for a while, so that a transaction which began before it can still tell that it took place. */
export function endHandover(handover: Handover): Sql {
  return sql`UPDATE handovers SET is_done = true, touched_at = ${DATABASE_TIME} WHERE ${isUnderWay(handover)}`;
}

/** Touching the rows in the same statement gives each handover to one process. */
export async function claimAbandoned(db: Database): Promise<Handover[]> {
  const claimed: Rows<StoredHandover> = sql`
    UPDATE handovers SET touched_at = ${DATABASE_TIME}
    WHERE NOT is_done AND touched_at < ${DATABASE_TIME} - interval '10 seconds' RETURNING cause, id, change, is_done`;
  const handovers = new Map<string, Handover>();
  for (const { cause, id, change } of (await select(db, claimed))[0])
    handovers.set(id, { id, change, causes: [...(handovers.get(id)?.causes ?? []), cause] });
  return [...handovers.values()];
}

export const FORGET_ENDED: Sql = sql`
  DELETE FROM handovers WHERE is_done AND touched_at < ${DATABASE_TIME} - interval '1 minute'`;
