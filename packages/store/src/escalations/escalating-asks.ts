import { PRIORITIES, type EscalationRuns, type StoredCard } from '@agent-center/contracts';
import { causesTable } from '../blockers/blocker-queries.ts';
import type { Change } from '../feed/change.ts';
import { type Grant, granted } from '../grant.ts';
import { raw, type Rows, sql, type Sql } from '../sql.ts';
import { arrayText, insertInto, table } from '../table.ts';

// The table `escalating_asks` has a row for each run, by which asks are found when a step is due and when another
// joins them. Indexes on the cards would do the same, but every repeat would write to them.

/** Stands for the time of a run that has no further step. */
export const NEVER = '9999-01-01T00:00:00.000Z';

/** The card `c` of the row `e`, if it still waits. An older replica can archive or delete it and leave the row. */
export const WAITING_CARD: Sql = raw(
  'LATERAL (SELECT * FROM cards WHERE id = e.card_id AND shelf + 0 BETWEEN 100 AND 199 LIMIT 1) c',
);

interface Row {
  cause: string;
  fleet: string;
  due_at: string;
  escalation_id: string;
  card_id: string;
}

const COLUMNS = {
  cause: 'text',
  fleet: 'text',
  due_at: 'timestamp',
  escalation_id: 'uuid',
  card_id: 'bigint',
};

function rowsOf(card: StoredCard | undefined): Row[] {
  if (!card?.escalation_runs) return [];
  const { fleet, id: card_id } = card;
  const { cause, runs } = card.escalation_runs;
  return runs.map(({ id, due_at }) => ({
    cause,
    fleet,
    due_at: due_at ?? NEVER,
    escalation_id: id,
    card_id,
  }));
}

function without(rows: readonly Row[], others: readonly Row[]): Row[] {
  const isSame = (a: Row, b: Row): boolean =>
    a.escalation_id === b.escalation_id &&
    a.due_at === b.due_at &&
    a.cause === b.cause &&
    a.fleet === b.fleet;
  return rows.filter((row) => !others.some((other) => isSame(row, other)));
}

/**
 * Asking for the next entry in the order of the primary key forces a lookup there. Given an equality, a plan can
 * use the index by time, in which all the asks of a blocker have one value.
 */
function deleteRows(rows: readonly Row[]): Sql {
  const keyIn = (name: string): Sql =>
    raw(
      Object.keys(COLUMNS)
        .map((column) => `${name}.${column}`)
        .join(),
    );
  return sql`
    DELETE FROM escalating_asks e USING ${table(rows, COLUMNS)} gone, LATERAL (
      SELECT ctid, * FROM escalating_asks n WHERE (${keyIn('n')}) >= (${keyIn('gone')}) ORDER BY ${keyIn('n')} LIMIT 1
    ) found WHERE e.ctid = found.ctid AND (${keyIn('found')}) = (${keyIn('gone')})`;
}

/** Keeps the table in step with the cards. Its rows belong to their agents, so this needs no other lock. */
export function saveEscalatingAsks(changes: readonly Change[]): Sql[] {
  const moves = changes.map(({ before, after }) => ({ was: rowsOf(before), is: rowsOf(after) }));
  const come = moves.flatMap(({ was, is }) => without(is, was));
  const gone = moves.flatMap(({ was, is }) => without(was, is));
  const writes: Sql[] = [];
  if (come.length > 0) writes.push(insertInto('escalating_asks', come, COLUMNS));
  if (gone.length > 0) writes.push(deleteRows(gone));
  return writes;
}

/** The asks with one cause that are under one escalation. */
export interface Topic {
  /** @neverNull It is one of the given topics. */
  cause: string;
  /** @neverNull It is one of the given topics. */
  escalation_id: string;
}

export function topicsTable(topics: readonly Topic[]): Sql {
  const distinct = new Map(topics.map((topic) => [topic.escalation_id + topic.cause, topic]));
  return sql`${table([...distinct.values()], { cause: 'text', escalation_id: 'uuid' })} topic`;
}

const OF_TOPIC = sql`e.cause = topic.cause AND e.escalation_id = topic.escalation_id`;

interface StoredPeer extends Topic {
  agent_id: string;
  escalation_runs: EscalationRuns | null;
  is_blocker: boolean;
  sent_rank: number | null;
}

/** Any one ask of each topic, other than those that this transaction has changed. */
export function peersOf(topics: readonly Topic[], changedIds: readonly string[]): Rows<StoredPeer> {
  return sql`
    SELECT topic.cause, topic.escalation_id, peer.agent_id, peer.escalation_runs,
      EXISTS (SELECT FROM blockers WHERE cause = topic.cause OFFSET 0) AS is_blocker,
      (SELECT (run->>'rank')::int FROM sent_steps e WHERE ${OF_TOPIC}) AS sent_rank
    FROM ${topicsTable(topics)}, LATERAL (
      SELECT c.agent_id, c.escalation_runs FROM escalating_asks e, ${WAITING_CARD}
      WHERE ${OF_TOPIC} AND e.card_id NOT IN (SELECT unnest(${arrayText(changedIds)}::bigint[]))
      ORDER BY e.fleet, e.due_at LIMIT 1
    ) peer`;
}

export interface Members extends Topic {
  /** The longest waiting first. Null if there are none. */
  card_ids: string[] | null;
  fleets: string[] | null;
  agents: number;
  /** Their highest priority, as its place in `PRIORITIES`. */
  rank: number | null;
}

export function membersOf(topics: readonly Topic[]): Rows<Members> {
  return sql`
    SELECT topic.cause, topic.escalation_id, members.card_ids, members.fleets, members.agents, members.rank
    FROM ${topicsTable(topics)}, LATERAL (
      SELECT array_agg(c.id::text ORDER BY c.waiting_since, c.id) AS card_ids,
        array_agg(DISTINCT c.fleet) AS fleets, count(DISTINCT c.agent_id) AS agents,
        max(array_position(${arrayText(PRIORITIES)}::text[], c.priority::text)) - 1 AS rank
      FROM escalating_asks e, ${WAITING_CARD} WHERE ${OF_TOPIC} AND c.cause = topic.cause
    ) members`;
}

/** What comes next for each of these causes, among the granted fleets' asks. A cause with no further step has no row. */
export function nextStepsOf(
  grant: Grant,
  causes: readonly string[],
): Rows<Pick<Topic, 'cause'> & Pick<StoredCard, 'escalation'>> {
  return sql`
    SELECT wanted.cause, first.escalation FROM ${causesTable(causes)}, LATERAL (
      SELECT own.escalation FROM blocker_parts p, LATERAL (
        SELECT e.due_at, c.escalation FROM escalating_asks e, ${WAITING_CARD}
        WHERE e.cause = p.cause AND e.fleet = p.fleet AND e.due_at < ${NEVER}::timestamp ORDER BY e.due_at LIMIT 1
      ) own WHERE p.cause = wanted.cause AND ${granted(grant, 'p.fleet')} ORDER BY own.due_at LIMIT 1
    ) first`;
}
