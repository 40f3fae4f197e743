import { raw, type Rows, sql, type Sql } from '../../sql.ts';
import { table } from '../../table.ts';
import { EVENT_BUCKETS } from '../buckets.ts';
import { countEventsAfter, firstSignals } from '../event-counts.ts';
import { signalColumns, STANDING, statusAt, type StoredSignal } from '../stored-signal.ts';
import type { ChannelRange } from './channel-ranges.ts';

/** Up to this many events in a channel, only identical messages fold: "build 41" and "build 42" both show. */
export const MAX_EVENTS_FOR_EXACT_FOLDING = 20;
const MAX_GUIDANCE = 200;

export type CountedSignal = StoredSignal & { count: number };

export interface EventTotal {
  channel_id: number;
  total: number;
}

const RANGE_COLUMNS = [
  'channel_id',
  'events_shown_after',
  'events_counted_after',
  'standing_shown_after',
  'ended_counted_after',
];
const rangesTable = (ranges: ChannelRange[]): Sql =>
  sql`${table(ranges, Object.fromEntries(RANGE_COLUMNS.map((name) => [name, 'bigint'])))} range`;

export function eventTotals(ranges: ChannelRange[]): Rows<EventTotal> {
  return sql`
    SELECT c.id AS channel_id, ${countEventsAfter(sql`range.events_counted_after`)} AS total
    FROM ${rangesTable(ranges)} JOIN channels c ON c.id = range.channel_id`;
}

/** Compares the events and not their keys, since releases can give one message different keys. */
export function identicalEvents(ranges: ChannelRange[]): Rows<CountedSignal> {
  return sql`
    SELECT DISTINCT ON (s.channel_id, s.shelf, s.kind, s.message) ${signalColumns}, count(*) OVER (PARTITION BY s.channel_id, s.shelf, s.kind, s.message)
    FROM ${rangesTable(ranges)}, ${EVENT_BUCKETS}, LATERAL (
      ${firstSignals(sql`range.channel_id`, 'shelf', sql`buckets.shelf`, sql`range.events_shown_after`, MAX_EVENTS_FOR_EXACT_FOLDING)}) s
    ORDER BY s.channel_id, s.shelf, s.kind, s.message, s.id DESC`;
}

/**
 * Reads folds and not events, so that a flood of repeats cannot push an older event out of the candidates.
 */
export function foldedEvents(ranges: ChannelRange[], perChannel: number): Rows<CountedSignal> {
  return sql`
    SELECT ${signalColumns}, s.repeat + 1 - (
      SELECT repeat FROM (${firstSignals(sql`s.channel_id`, 'key', sql`s.key`, sql`range.events_shown_after`, 1)}) first
    ) AS count
    FROM ${rangesTable(ranges)}, LATERAL (
      SELECT fold.last_id FROM ${EVENT_BUCKETS}, LATERAL (
        SELECT last_id FROM folds WHERE channel_id = range.channel_id AND shelf = buckets.shelf AND last_id > range.events_shown_after
        ORDER BY last_id DESC LIMIT ${perChannel}) fold
      ORDER BY buckets.shelf DESC, fold.last_id DESC LIMIT ${perChannel}
    ) best, LATERAL (SELECT * FROM signals WHERE id = best.last_id LIMIT 1) s`;
}

const RANK_ORDER = raw(`
  ended, status = 'open' DESC, array_position('{urgent,high,normal,low,min}', priority),
  CASE WHEN type = 'task' THEN id ELSE -version END`);

/**
 * Selects each channel's highest-ranked states and tasks. A row's `count` is the total of its type in all the
 * channels.
 */
export function statesAndTasks(ranges: ChannelRange[], perChannel: number, now: string): Rows<CountedSignal> {
  const columns = sql`s.id, s.channel_id, s.type, s.status, s.priority, s.version`;
  return sql`
    SELECT ${signalColumns}, ranked.count FROM (
      SELECT id, count(*) OVER (PARTITION BY type), row_number() OVER (PARTITION BY channel_id, type ORDER BY ${RANK_ORDER}) AS place
      FROM (
        SELECT found.* FROM ${rangesTable(ranges)}, LATERAL (
          SELECT ${columns}, false AS ended FROM signals s
          WHERE s.channel_id = range.channel_id AND ${STANDING} AND s.version + 0 > range.standing_shown_after AND ${statusAt(now)} <> 'ended'
          UNION ALL
          SELECT ${columns}, true FROM signals s
          WHERE s.channel_id = range.channel_id AND s.version > range.ended_counted_after AND s.status IN ('done', 'ended')
        ) found) found
    ) ranked, LATERAL (SELECT * FROM signals WHERE id = ranked.id LIMIT 1) s WHERE ranked.place <= ${perChannel}`;
}

export function taskCounts(ranges: ChannelRange[], now: string): Rows<{ status: string; count: number }> {
  return sql`
    SELECT status, count(*) FROM ${rangesTable(ranges)}, LATERAL (
      SELECT ${statusAt(now)} AS status FROM signals s WHERE s.channel_id = range.channel_id AND s.type = 'task' AND ${STANDING} OFFSET 0
    ) task GROUP BY status`;
}

export function guidanceFor(signals: StoredSignal[]): Rows<StoredSignal> {
  const channels = [...new Set(signals.map(({ channel_id }) => channel_id))];
  const kinds = [...new Set(signals.map(({ kind }) => kind))];
  return sql`
    SELECT ${signalColumns} FROM unnest(${channels}::bigint[]) AS wanted(id), LATERAL (
      SELECT * FROM signals s WHERE s.channel_id = wanted.id AND s.type IN ('instruction', 'learning') AND ${STANDING} OFFSET 0) s
    WHERE s.kind IS NULL OR s.kind = ANY(${kinds}::text[])
    ORDER BY s.type, s.confidence DESC, s.id DESC LIMIT ${MAX_GUIDANCE}`;
}
