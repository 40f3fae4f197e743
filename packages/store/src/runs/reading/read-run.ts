import type { LogQuery, Post, Run, RunState, RunStep, State } from '@agent-center/contracts';
import type { Database } from '../../database.ts';
import { isCardId } from '../../feed/card-columns.ts';
import { type Grant, granted } from '../../grant.ts';
import { inPeriod, LOG_ORDERS } from '../../period.ts';
import { iso, type Rows, select, sql } from '../../sql.ts';
import { inSnapshot } from '../../time-limit.ts';
import { runsWhere } from './run-rows.ts';

/** `after` is the number of the last step of the page before. */
type StepQuery = LogQuery & { after?: number };

interface StepRow {
  number: number;
  at: string;
  kind: RunStep['kind'];
  state: RunState | null;
  detail: string | null;
  fire: { card_id: string; card_state: State; number: number; post: Post } | null;
}

/** A step takes its words from an occurrence, and so is left out once that is pruned or its card is deleted. */
function stepsOf(grant: Grant, id: string, query: StepQuery): Rows<StepRow> {
  const { order, limit, after } = query;
  const { direction, follows } = LOG_ORDERS[order];
  const isAfter = after === undefined ? sql`true` : sql`s.number ${follows} ${after}::bigint`;
  return sql`
    SELECT s.number, ${iso('s.at')} AS at, s.kind, s.state, s.detail, f.fire
    FROM run_steps s LEFT JOIN LATERAL (
      SELECT json_build_object('card_id', c.id::text, 'number', o.number, 'post', o.payload, 'card_state', CASE
        WHEN c.archived_at IS NOT NULL THEN 'archived' WHEN c.snoozed_until IS NOT NULL THEN 'snoozed' ELSE 'open'
      END) AS fire
      FROM cards c JOIN occurrences o ON o.card_id = c.id
      WHERE c.id = s.card_id AND o.number = s.occurrence AND ${granted(grant, 'c.fleet')} LIMIT 1
    ) f ON true
    WHERE s.run = ${id}::bigint AND ${isAfter} AND ${inPeriod(query, 's.at')} AND (s.kind = 'state' OR f.fire IS NOT NULL)
    ORDER BY s.number ${direction} LIMIT ${limit}`;
}

function toStep({ number, at, kind, state, detail, fire }: StepRow): RunStep {
  const id = String(number);
  if (!fire) return { id, at, kind: 'state', state: state as RunState, detail };
  const { post, ...card } = fire;
  const { category, type, priority, title, body, group_key = null, source, actions = [], tags = [] } = post;
  if (kind === 'ask_ended') return { id, at, kind, card_id: card.card_id, title };
  const origin = { source_app: source?.app ?? null, source_link: source?.link ?? null };
  return {
    id,
    at,
    kind: 'post',
    ...card,
    category,
    type,
    priority,
    title,
    body,
    group_key,
    ...origin,
    actions,
    tags,
  };
}

/** A run and a page of its steps. It is undefined if the reader has no such run. */
export async function readRun(
  db: Database,
  grant: Grant,
  id: string,
  query: StepQuery,
): Promise<{ run: Run; steps: RunStep[]; next?: number } | undefined> {
  if (!isCardId(id)) return undefined;
  const { limit } = query;
  return inSnapshot(db, async (tx) => {
    const [[run]] = await select(tx, runsWhere(grant, sql`r.id = ${id}::bigint`));
    if (!run) return undefined;
    const [rows] = await select(tx, stepsOf(grant, id, { ...query, limit: limit + 1 }));
    const next = rows.length > limit ? rows[limit - 1]?.number : undefined;
    return { run, steps: rows.slice(0, limit).map(toStep), next };
  });
}
