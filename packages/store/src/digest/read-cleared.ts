import { type DigestBlocker, isBlocker } from '@agent-center/contracts';
import { type AskText, titleOfCause } from '../blockers/cause.ts';
import type { Transaction } from '../database.ts';
import { granted } from '../grant.ts';
import { iso, type Rows, select, sql } from '../sql.ts';
import { lastSettledAsks } from './read-traffic.ts';
import type { Scope } from './scope.ts';

// A blocker's counts are dropped once it has cleared, but its archived asks keep their cause. They alone also show
// whether it was a blocker to this reader, without the asks of other fleets.

/** No index finds archived asks by their cause, so this bounds how many are read. */
const ASKS_PER_BUCKET = 1000;

interface SettledCause extends AskText, Pick<DigestBlocker, 'id' | 'fleet' | 'agents' | 'cards'> {
  /** @neverNull Asks without one are left out. */
  cause: string;
  /** @neverNull A card gets this time when it becomes an ask. */
  at: string;
  /** @neverNull It is in the period. */
  cleared_at: string;
}

/** The causes that settled asks shared while they waited, with the ask that was settled last, largest first. */
function settledCauses(scope: Scope): Rows<SettledCause> {
  return sql`
    SELECT shared.cause, shared.agents, shared.cards, ${iso('shared.at')} AS at, ${iso('shared.cleared_at')} AS cleared_at,
      c.id::text, c.fleet, c.type, c.title, c.body, c.blocked_on, c.actions
    FROM (
      SELECT cause, count(DISTINCT agent_id) AS agents, count(*) AS cards, min(waiting_since) AS at, max(archived_at) AS cleared_at,
        (array_agg(id ORDER BY archived_at DESC, id DESC))[1] AS last_id
      FROM (
        SELECT c.id, c.cause, c.agent_id, c.waiting_since, c.archived_at,
          c.waiting_since < max(c.archived_at) OVER (in_turn ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
            OR lead(c.waiting_since) OVER in_turn < c.archived_at AS waited_with_another
        FROM ${lastSettledAsks(scope, ASKS_PER_BUCKET)} WHERE c.cause IS NOT NULL
        WINDOW in_turn AS (PARTITION BY c.cause ORDER BY c.waiting_since, c.id)
      ) ask WHERE waited_with_another GROUP BY cause
    ) shared, LATERAL (SELECT * FROM cards WHERE id = shared.last_id LIMIT 1) c
    WHERE NOT EXISTS (
      SELECT FROM blocker_parts p, LATERAL (
        SELECT FROM waiting_asks w WHERE w.cause = p.cause AND w.fleet = p.fleet AND w.waiting_since < shared.cleared_at LIMIT 1
      ) still WHERE p.cause = shared.cause AND ${granted(scope.grant, 'p.fleet')}
    ) ORDER BY shared.agents DESC, shared.cleared_at DESC, c.id`;
}

/** The largest blockers whose last ask was settled in the period. */
export async function readClearedBlockers(
  tx: Transaction,
  scope: Scope,
  limit: number,
): Promise<DigestBlocker[]> {
  const [causes] = await select(tx, settledCauses(scope));
  return causes
    .filter((each) => isBlocker(each.cause, each))
    .slice(0, limit)
    .map(({ id, fleet, agents, cards, at, cleared_at, ...ask }) => {
      return {
        id,
        title: titleOfCause(ask, []),
        fleet,
        agents,
        cards,
        at,
        cleared_at,
        path: scope.paths.card(id),
      };
    });
}
