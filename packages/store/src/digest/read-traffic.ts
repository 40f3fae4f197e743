import { type Digest, DIGEST_LENGTH } from '@agent-center/contracts';
import type { Transaction } from '../database.ts';
import { OPEN_ASKS } from '../feed/buckets.ts';
import { granted } from '../grant.ts';
import { inPeriod } from '../period.ts';
import { iso, type Rows, select, sql, type Sql } from '../sql.ts';
import { bucketsWhere, type Quotable, type Scope, toDigestCard } from './scope.ts';

const ASKS = bucketsWhere(({ category }) => category === 'attention');
const ACTIVITY = bucketsWhere(({ category }) => category === 'activity');
const ARCHIVED_ASKS = bucketsWhere(({ state, category }) => state === 'archived' && category === 'attention');

function cardsIn({ grant }: Scope, buckets: Sql): Sql {
  return sql`FROM cards c WHERE c.shelf = ANY(${buckets}) AND ${granted(grant, 'c.fleet')}`;
}

/** An ask last fired no earlier than it began to wait, and that time has an index. */
function asksThatCame(scope: Scope): Rows<{ count: number; waiting: number }> {
  return sql`
    SELECT count(*), count(*) FILTER (WHERE c.shelf = ANY(${OPEN_ASKS}::smallint[])) AS waiting ${cardsIn(scope, ASKS)}
      AND c.last_seen_at >= ${scope.since}::timestamp AND ${inPeriod(scope, 'c.waiting_since')}`;
}

/** Those that last fired in the period are counted from an index alone. Only those that fired later are read. */
function activityThatFired(scope: Scope): Rows<{ /** @neverNull */ count: number }> {
  const until = sql`${scope.until}::timestamp`;
  return sql`
    SELECT (SELECT count(*) ${cardsIn(scope, ACTIVITY)} AND ${inPeriod(scope, 'c.last_seen_at')})
      + (SELECT count(*) ${cardsIn(scope, ACTIVITY)} AND c.last_seen_at >= ${until} AND c.first_seen_at < ${until}) AS count`;
}

function asksSettled(scope: Scope): Rows<{ count: number }> {
  return sql`SELECT count(*) ${cardsIn(scope, ARCHIVED_ASKS)} AND ${inPeriod(scope, 'c.archived_at')}`;
}

const LATEST_FIRST = sql`ORDER BY c.archived_at DESC, c.id DESC`;

/** The asks `c` that were settled last in the period, up to `limit` of each list bucket. */
export function lastSettledAsks(scope: Scope, limit: number): Sql {
  return sql`unnest(${ARCHIVED_ASKS}) s (shelf), LATERAL (
    SELECT * FROM cards c WHERE c.shelf = s.shelf AND ${granted(scope.grant, 'c.fleet')} AND ${inPeriod(scope, 'c.archived_at')}
    ${LATEST_FIRST} LIMIT ${limit}
  ) c`;
}

function lastSettled(scope: Scope): Rows<Quotable & { /** @neverNull It is in the period. */ at: string }> {
  return sql`
    SELECT c.id::text, c.title, a.name AS agent_name, a.slug AS agent_slug, c.fleet, c.category, c.priority,
      ${iso('c.archived_at')} AS at
    FROM ${lastSettledAsks(scope, DIGEST_LENGTH)} JOIN agents a ON a.id = c.agent_id ${LATEST_FIRST} LIMIT ${DIGEST_LENGTH}`;
}

/** What came, and what was settled. */
export async function readTraffic(tx: Transaction, scope: Scope): Promise<Pick<Digest, 'came' | 'settled'>> {
  const { paths } = scope;
  const [[asks], [activity], [settled], cards] = await select(
    tx,
    asksThatCame(scope),
    activityThatFired(scope),
    asksSettled(scope),
    lastSettled(scope),
  );
  return {
    came: {
      asks: { count: asks?.count ?? 0, path: paths.came.attention },
      waiting: { count: asks?.waiting ?? 0, path: paths.came.waiting },
      activity: { count: activity?.count ?? 0, path: paths.came.activity },
    },
    settled: {
      asks: { count: settled?.count ?? 0, path: paths.settled },
      items: cards.map((card) => toDigestCard(scope, card, card.at)),
    },
  };
}
