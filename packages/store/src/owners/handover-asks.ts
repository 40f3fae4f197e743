import { CARD_OF_ASK, causesTable } from '../blockers/blocker-queries.ts';
import type { Database } from '../database.ts';
import { type Grant, granted } from '../grant.ts';
import { type Rows, select, sql, type Sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import { inSnapshot } from '../time-limit.ts';
import type { Handover, ScopedChange } from './handovers.ts';
import { type OwnerShare, ownersOfCauses } from './owned-asks.ts';

/** In SQL, whether `ownerChanged` would change the open ask `c`. */
function isChangedBy({ owner, by, take_over = false }: ScopedChange): Sql {
  return sql`c.owner IS DISTINCT FROM ${owner}::text AND (${take_over}::boolean OR c.owner IS NULL OR c.owner = ${by}::text)`;
}

/** The longest waiting come first, because an ask that joins gets the owner of those. */
function waitingAsksToChange(
  causes: readonly string[],
  change: ScopedChange,
  limit?: number,
): Rows<{ id: string; owner: string | null }> {
  return sql`
    SELECT c.id::text, c.owner FROM ${causesTable(causes)}, LATERAL (
      SELECT * FROM waiting_asks WHERE cause = wanted.cause AND ${granted(change.fleets, 'fleet')} OFFSET 0
    ) w, ${CARD_OF_ASK}
    WHERE c.shelf BETWEEN 100 AND 199 AND ${isChangedBy(change)} ORDER BY w.waiting_since, w.card_id LIMIT ${limit ?? null}::int`;
}

/** Buckets 1100 to 1199 hold the snoozed asks. */
function snoozedAsksOf(owners: readonly string[], { causes, change }: Handover): Rows<{ id: string }> {
  return sql`
    SELECT c.id::text FROM cards c
    WHERE c.owner = ANY(${arrayText(owners)}::text[]) AND c.shelf BETWEEN 1100 AND 1199
      AND c.cause = ANY(${arrayText(causes)}::text[]) AND ${granted(change.fleets, 'c.fleet')}`;
}

/**
 * A former owner's snoozed asks go along, or they would bring that owner back when they woke. There is no time
 * limit, since a handover that has begun must end.
 */
export async function asksToChange(db: Database, handover: Handover): Promise<string[]> {
  const [waiting] = await select(db, waitingAsksToChange(handover.causes, handover.change));
  const formerOwners = [...new Set(waiting.flatMap(({ owner }) => owner ?? []))];
  const [snoozed] = formerOwners.length > 0 ? await select(db, snoozedAsksOf(formerOwners, handover)) : [[]];
  return [...waiting, ...snoozed].map(({ id }) => id);
}

/** The waiting asks that the handover's owner has, whichever process gave them. */
export async function asksHeldAfter(db: Database, { causes, change }: Handover): Promise<string[]> {
  const held: Rows<{ id: string }> = sql`
    SELECT c.id::text FROM cards c WHERE c.cause = ANY(${arrayText(causes)}::text[]) AND c.owner = ${change.owner}::text
      AND c.shelf BETWEEN 100 AND 199 AND ${granted(change.fleets, 'c.fleet')}`;
  return (await select(db, held))[0].map(({ id }) => id);
}

/** The longest waiting ask of a blocker that the change would alter. */
export async function firstAskToChange(
  db: Database,
  cause: string,
  change: ScopedChange,
): Promise<string | undefined> {
  const [[first]] = await inSnapshot(db, (tx) => select(tx, waitingAsksToChange([cause], change, 1)));
  return first?.id;
}

/** Whoever has most comes first. */
export async function listOwnersOfCause(db: Database, grant: Grant, cause: string): Promise<OwnerShare[]> {
  return (await inSnapshot(db, (tx) => select(tx, ownersOfCauses(grant, [cause]))))[0];
}
