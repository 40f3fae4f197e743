import type { Run } from '@agent-center/contracts';
import { type Grant, granted } from '../../grant.ts';
import { iso, type Rows, sql, type Sql } from '../../sql.ts';

/** Whose runs are read: those in the granted fleets, and perhaps only one agent's. */
export interface RunScope {
  grant: Grant;
  agentId?: string;
}

export const IS_CURRENT = sql`r.state IN ('working', 'waiting')`;

export function isOfAgent({ agentId }: RunScope): Sql {
  return agentId ? sql`r.agent_id = ${agentId}::uuid` : sql`true`;
}

/**
 * An equality that keeps its column in the query's order, and so holds Postgres to the index that begins with it.
 * After a plain one, Postgres may walk every fleet's runs to find the few of a quiet fleet.
 */
export const leadsWith = (column: Sql, value: Sql): Sql => sql`${column} = ANY(ARRAY[${value}])`;

/**
 * The runs `r` that meet a condition, which may end in ORDER BY. While an agent is being moved, a run and its ask
 * can be in different fleets, so the grant is checked for the ask too.
 */
export function runsWhere(grant: Grant, condition: Sql): Rows<Run> {
  return sql`
    SELECT r.id::text, r.run_id, r.agent_id, a.name AS agent_name, a.slug AS agent_slug, r.fleet,
      r.name, r.link, r.state, r.detail, (
        SELECT json_build_object('id', c.id::text, 'title', c.title) FROM run_asks k JOIN cards c ON c.id = k.card_id
        WHERE r.has_open_ask AND k.run = r.id AND k.is_open AND ${granted(grant, 'c.fleet')}
        ORDER BY k.waiting_since, k.card_id LIMIT 1
      ) AS ask,
      (SELECT count(*) FROM run_asks k WHERE r.has_open_ask AND k.run = r.id AND k.is_open) AS open_asks,
      r.folder, r.branch, r.terminal, r.terminal_link, r.input_tokens, r.output_tokens,
      ${iso('r.started_at')} AS started_at, ${iso('r.state_since')} AS state_since,
      ${iso('r.last_seen_at')} AS last_seen_at,
      CASE WHEN NOT ${IS_CURRENT} THEN ${iso('r.state_since')} END AS ended_at, ${iso('r.expected_by')} AS expected_by
    FROM runs r JOIN agents a ON a.id = r.agent_id WHERE ${granted(grant, 'r.fleet')} AND ${condition}`;
}
