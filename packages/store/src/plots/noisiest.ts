import { NOISIEST_LENGTH, type NoisiestPlot } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { cardsWithAgents } from '../feed/card-columns.ts';
import { selectWithTimeLimit } from '../time-limit.ts';
import { type Grant, granted } from '../grant.ts';
import type { NoiseRollup } from '../rollups/count-cards.ts';
import type { SpanRange, Window } from '../rollups/spans.ts';
import { empty, type Rows, sql, type Sql } from '../sql.ts';
import { noiseOf, spansIn } from './window-sql.ts';

const CANDIDATES = 50;

/**
 * The agents or groups with the highest counts in the window. Only the top few of each span are candidates, so
 * the cost does not grow with their number. One that is in no span's top few is missed, but every count is exact.
 */
export function noisiest(kind: NoiseRollup['kind'], grant: Grant, window: SpanRange): Sql {
  const [fleets, inFleet] =
    grant === 'all'
      ? [empty, empty]
      : [sql`unnest(${grant}::text[]) AS granted(name),`, sql`AND fleet = granted.name`];
  return sql`(
    SELECT key, total.* FROM (
      SELECT key FROM ${fleets} ${spansIn(window)}, LATERAL (
        SELECT key, count FROM noise_rollups
        WHERE kind = ${kind} AND span = ${window.span} AND start = spans.start ${inFleet}
        ORDER BY count DESC LIMIT ${CANDIDATES}
      ) top GROUP BY key ORDER BY sum(count) DESC LIMIT ${CANDIDATES}
    ) candidate, LATERAL (
      SELECT sum(count) AS count, max(card_id) AS card_id FROM ${noiseOf(kind, sql`candidate.key`, window)}
    ) total
  ) noisiest`;
}

export async function readNoisiest(db: Database, grant: Grant, window: Window): Promise<NoisiestPlot> {
  const ofAgent = sql`a.name AS agent_name, a.slug AS agent_slug, a.fleet`;
  // The rollups of a moved agent follow it only as its cards are counted again.
  const isGranted = granted(grant, 'a.fleet');
  const byPosts: Rows<NoisiestPlot['agents'][number]> = sql`
    SELECT ${ofAgent}, count AS posts FROM ${noisiest('agent', grant, window)} JOIN agents a ON a.id = key::uuid
    WHERE ${isGranted} ORDER BY count DESC, a.slug LIMIT ${NOISIEST_LENGTH}`;
  const byRepeats: Rows<NoisiestPlot['groups'][number]> = sql`
    SELECT ${ofAgent}, c.group_key, card_id::text, c.title, count AS repeats
    FROM ${noisiest('group', grant, window)} JOIN (${cardsWithAgents}) ON c.id = card_id
    WHERE ${isGranted} ORDER BY count DESC, c.id LIMIT ${NOISIEST_LENGTH}`;
  const [agents, groups] = await selectWithTimeLimit(db, byPosts, byRepeats);
  return { agents, groups };
}
