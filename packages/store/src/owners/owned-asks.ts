import { FACET_LENGTH, isBlocker } from '@agent-center/contracts';
import { causesTable } from '../blockers/blocker-queries.ts';
import { type Grant, granted } from '../grant.ts';
import { raw, type Rows, sql, type Sql } from '../sql.ts';

// Owners are counted from an index when they are read. Stored counts would go wrong whenever an older replica,
// which knows no owners, closed an ask.

/** The condition of the index `cards_owned_asks`, for the card `c`. Buckets 100 to 199 hold the open asks. */
export const IS_OWNED_ASK: Sql = raw('c.owner IS NOT NULL AND c.shelf BETWEEN 100 AND 199');

export interface OwnerShare {
  /** @neverNull Only owned asks are counted. */
  owner: string;
  cards: number;
}

export interface CauseShare extends OwnerShare {
  /** @neverNull It is one of the given causes. */
  cause: string;
}

/** Who has the waiting asks of each cause. Whoever has most comes first. */
export function ownersOfCauses(grant: Grant, causes: readonly string[]): Rows<CauseShare> {
  return sql`
    SELECT wanted.cause, share.owner, share.cards FROM ${causesTable(causes)}, LATERAL (
      SELECT c.owner, count(*) AS cards FROM cards c
      WHERE c.cause = wanted.cause AND ${IS_OWNED_ASK} AND ${granted(grant, 'c.fleet')} GROUP BY c.owner
    ) share ORDER BY share.cards DESC, share.owner`;
}

export function busiestOwners(grant: Grant): Rows<OwnerShare> {
  return sql`
    SELECT c.owner, count(*) AS cards FROM cards c WHERE ${IS_OWNED_ASK} AND ${granted(grant, 'c.fleet')}
    GROUP BY c.owner ORDER BY cards DESC, c.owner LIMIT ${FACET_LENGTH}`;
}

/** Some of one person's open asks: all those that share a cause, or with no `cause`, all those that are alone. */
interface OwnAsks {
  cause: string | null;
  /** @neverNull A group has at least one row. */
  cards: number;
  /** @neverNull A group has at least one row. */
  agents: number;
}

export function asksOfOwner(grant: Grant, owner: string): Rows<OwnAsks> {
  return sql`
    SELECT CASE WHEN cards > 1 THEN cause END AS cause, sum(cards)::int AS cards, sum(agents)::int AS agents FROM (
      SELECT c.cause, count(*) AS cards, count(DISTINCT c.agent_id) AS agents FROM cards c
      WHERE c.owner = ${owner} AND ${IS_OWNED_ASK} AND ${granted(grant, 'c.fleet')} GROUP BY c.cause
    ) own GROUP BY 1`;
}

/** A blocker is one row, however many asks it has. */
export function countRows(asks: readonly OwnAsks[]): number {
  return asks.reduce((rows, own) => rows + (own.cause && isBlocker(own.cause, own) ? 1 : own.cards), 0);
}
