import { DIGEST_LENGTH, type LoudSource } from '@agent-center/contracts';
import type { Transaction } from '../database.ts';
import { cardsWithAgents } from '../feed/card-columns.ts';
import { firesIn } from '../feed/fire-numbers.ts';
import { granted } from '../grant.ts';
import { inPeriod } from '../period.ts';
import { noisiest } from '../plots/noisiest.ts';
import { noiseOf } from '../plots/window-sql.ts';
import type { NoiseRollup } from '../rollups/count-cards.ts';
import { DAY, HOUR, isoOf, type SpanRange, startOf } from '../rollups/spans.ts';
import { iso, type Rows, select, sql } from '../sql.ts';
import { bucketsWhere, type Scope } from './scope.ts';
import { chooseLoud, DAY_MS, EARLIER_DAYS, LOUD_MIN_COUNT, usualCount, type Volume } from './unusual.ts';

// The rollups name the candidates and say what is usual. They count whole hours or days, and so a little more than
// the period, which is why those that may be loud are then counted exactly.

/** The rollups by the hour are kept a little longer than this. */
const HOURLY_MS = 7 * DAY_MS;
const COUNTED_EXACTLY = 2 * DIGEST_LENGTH;

interface Candidate {
  /** @neverNull */
  key: string;
  /** @neverNull It has rollups in the period. */
  count: number;
  /** Its count on each earlier day. */
  daily: number[];
}

function candidatesOf(
  kind: NoiseRollup['kind'],
  { grant }: Scope,
  period: SpanRange,
  earlier: SpanRange,
): Rows<Candidate> {
  return sql`
    SELECT key, count, array_to_json(ARRAY(
      SELECT coalesce(n.count, 0)
      FROM generate_series(${earlier.from}::timestamp, ${earlier.to}::timestamp, interval '1 day') days (start)
      LEFT JOIN (SELECT start, count FROM ${noiseOf(kind, sql`noisiest.key`, earlier)}) n USING (start) ORDER BY start
    )) AS daily
    FROM ${noisiest(kind, grant, period)} WHERE count >= ${LOUD_MIN_COUNT - 1}`;
}

type Counted = Omit<LoudSource, 'usual' | 'path'> & { /** @neverNull */ key: string };

function postsOfGroups({ grant, since, until }: Scope, hashes: readonly string[]): Rows<Counted> {
  return sql`
    SELECT g.hash::text AS key, total.count, c.id::text, c.title, a.name AS agent_name, a.slug AS agent_slug, c.fleet
    FROM unnest(${hashes}::bigint[]) g (hash), LATERAL (
      SELECT coalesce(sum(fires), 0) AS count, max(id) FILTER (WHERE fires > 0) AS id FROM (
        SELECT card.id, CASE WHEN card.first_seen_at >= ${since}::timestamp AND card.last_seen_at < ${until}::timestamp
          THEN card.occurrences ELSE (SELECT last - after FROM (SELECT ${firesIn({ since, until })}) numbers) END AS fires
        FROM counted_cards k, LATERAL (SELECT * FROM cards WHERE id = k.card_id LIMIT 1) card
        WHERE k.group_hash = g.hash AND k.last_day >= date_trunc('day', ${since}::timestamp) OFFSET 0
      ) each_card
    ) total JOIN (${cardsWithAgents}) ON c.id = total.id
    WHERE ${granted(grant, 'c.fleet')}`;
}

function cardsOfAgents(scope: Scope, ids: readonly string[]): Rows<Counted> {
  return sql`
    SELECT a.id AS key, NULL::text AS id, NULL::text AS title, a.name AS agent_name, a.slug AS agent_slug, a.fleet, total.count
    FROM agents a, LATERAL (
      SELECT count(*) FROM cards c WHERE c.agent_id = a.id AND c.shelf = ANY(${bucketsWhere()}) AND ${inPeriod(scope, 'c.last_seen_at')}
    ) total
    WHERE a.id = ANY(${ids}::uuid[]) AND ${granted(scope.grant, 'a.fleet')}`;
}

/** The whole days before the period that the rollups still hold, if there are any. */
async function earlierDays(tx: Transaction, since: number): Promise<SpanRange | undefined> {
  const progress: Rows<{ horizon: string }> = sql`SELECT ${iso('horizon')} AS horizon FROM rollup_progress`;
  const [[kept]] = await select(tx, progress);
  const last = startOf(DAY, since) - DAY_MS;
  const first = Math.max(last - (EARLIER_DAYS - 1) * DAY_MS, kept ? Date.parse(kept.horizon) : 0);
  return first <= last ? { span: DAY, from: isoOf(first), to: isoOf(last) } : undefined;
}

export async function readLoud(tx: Transaction, scope: Scope, now: number): Promise<LoudSource[] | null> {
  const [since, until] = [Date.parse(scope.since), Math.min(now, Date.parse(scope.until))];
  const earlier = await earlierDays(tx, since);
  if (!earlier) return null;
  const span = now - since <= HOURLY_MS ? HOUR : DAY;
  const period = { span, from: isoOf(startOf(span, since)), to: isoOf(startOf(span, until)) };

  /** The rollups of a group leave out its very first post. */
  function shortlistOf(candidates: readonly Candidate[]): Map<string, number> {
    const volumes = candidates.map(({ key, count, daily }): Volume & { key: string } => ({
      key,
      count: count + 1,
      usual: usualCount(daily, until - since),
    }));
    return new Map(chooseLoud(volumes, COUNTED_EXACTLY).map(({ key, usual }) => [key, usual]));
  }
  const candidates = await select(
    tx,
    candidatesOf('group', scope, period, earlier),
    candidatesOf('agent', scope, period, earlier),
  );
  const [groups, agents] = [shortlistOf(candidates[0]), shortlistOf(candidates[1])];
  const counted = await select(
    tx,
    postsOfGroups(scope, [...groups.keys()]),
    cardsOfAgents(scope, [...agents.keys()]),
  );
  const { paths } = scope;
  const sources = counted.flat().map(({ key, ...source }) => ({
    ...source,
    usual: groups.get(key) ?? agents.get(key) ?? 0,
    path: source.id ? paths.card(source.id) : paths.agent(source.agent_slug),
  }));
  return chooseLoud(sources);
}
