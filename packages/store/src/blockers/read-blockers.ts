import { type Blocker, type CardPeriod, NO_OWNER } from '@agent-center/contracts';
import type { Database, Transaction } from '../database.ts';
import { nextStepsOf } from '../escalations/escalating-asks.ts';
import { isCardId } from '../feed/card-columns.ts';
import { blockerTotalsIn, talliesFor } from '../feed/tallies.ts';
import { type Grant, granted } from '../grant.ts';
import { IS_OWNED_ASK, ownersOfCauses } from '../owners/owned-asks.ts';
import { iso, raw, type Rows, select, sql, type Sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import { inSnapshot } from '../time-limit.ts';
import { noteCountsOf } from '../timeline/blocker-timeline.ts';
import { askInPeriod, CARD_OF_ASK, causesTable, partsOf } from './blocker-queries.ts';
import { titleOfCause } from './cause.ts';
import type { Part, Span } from './parts.ts';
import { type OldestAsk, summaryOf } from './summary.ts';

interface Cause {
  /** @neverNull Rows without one are left out. */
  cause: string;
}

export interface BlockerQuery extends CardPeriod {
  limit: number;
  causes?: readonly string[];
  /** A name in full, or `NO_OWNER`. */
  owner?: string;
}

function oldestAsksOf(causes: readonly string[], grant: Grant): Rows<OldestAsk> {
  const first = (direction: 'ASC' | 'DESC'): Sql => {
    const inOrder = raw(`ORDER BY w.waiting_since ${direction}, w.card_id ${direction} LIMIT 1`);
    return sql`
      SELECT w.* FROM blocker_parts p, LATERAL (
        SELECT w.*, c.type, c.title, c.body, c.blocked_on, c.actions FROM waiting_asks w, ${CARD_OF_ASK}
        WHERE w.cause = p.cause AND w.fleet = p.fleet ${inOrder}
      ) w WHERE p.cause = wanted.cause AND p.cards > 0 AND ${granted(grant, 'p.fleet')} ${inOrder}`;
  };
  return sql`
    SELECT wanted.cause, oldest.fleet, oldest.type, oldest.title, oldest.body, oldest.blocked_on, oldest.actions,
      ${iso('oldest.waiting_since')} AS waiting_since, newest.title AS newest_title
    FROM ${causesTable(causes)}, LATERAL (${first('ASC')}) oldest, LATERAL (${first('DESC')}) newest`;
}

/** Those of the causes that are blockers to this reader, in the order given. */
async function summariesOf(tx: Transaction, grant: Grant, causes: readonly string[]): Promise<Blocker[]> {
  const [parts, oldest, shares, noted, steps] = await select(
    tx,
    partsOf(causes, granted(grant, 'p.fleet')),
    oldestAsksOf(causes, grant),
    ownersOfCauses(grant, causes),
    noteCountsOf(causes, grant),
    nextStepsOf(grant, causes),
  );
  const partsByCause = new Map(causes.map((cause) => [cause, [] as Part[]]));
  for (const part of parts) partsByCause.get(part.cause)?.push(part);
  const oldestByCause = new Map(oldest.map((ask) => [ask.cause, ask]));
  return [...partsByCause].flatMap(([cause, own]) => {
    const ask = oldestByCause.get(cause);
    const owners = shares.filter((share) => share.cause === cause);
    const notes = noted.find((each) => each.cause === cause)?.notes ?? 0;
    const escalation = steps.find((step) => step.cause === cause)?.escalation ?? null;
    return (ask && summaryOf(own, ask, { owners, notes, escalation })) ?? [];
  });
}

/** For a reader of some fleets, they are chosen from the largest in each fleet and in each span of those fleets. */
function largestCauses(grant: Grant, spans: readonly Span[], limit: number): Rows<Cause> {
  const largestFirst = sql`ORDER BY agents DESC, id LIMIT ${limit}`;
  if (grant === 'all') return sql`SELECT cause FROM blockers ${largestFirst}`;
  const shared = spans.filter(({ fleets }) => fleets.filter((fleet) => grant.includes(fleet)).length > 1);
  const candidates = sql`
    SELECT cause FROM unnest(${grant}::text[]) f (fleet),
      LATERAL (SELECT cause FROM blocker_parts WHERE fleet = f.fleet AND is_blocker ${largestFirst}) largest
    UNION
    SELECT cause FROM unnest(${arrayText(shared.map(({ key }) => key))}::text[]) s (key),
      LATERAL (SELECT cause FROM blockers WHERE span = s.key ${largestFirst}) largest`;
  return sql`
    SELECT candidate.cause FROM (${candidates}) candidate, LATERAL (
      SELECT sum(agents) AS agents, min(id) AS id FROM blocker_parts
      WHERE cause = candidate.cause AND ${granted(grant, 'fleet')}
    ) own ${largestFirst}`;
}

/** Whether the owner has an ask in the blocker `b` or, for `NO_OWNER`, whether some ask has none. */
function hasOwner(grant: Grant, owner: string): Sql {
  const owned = sql`FROM cards c WHERE ${IS_OWNED_ASK} AND ${granted(grant, 'c.fleet')}`;
  return owner === NO_OWNER
    ? sql`own.cards > (SELECT count(*) ${owned} AND c.cause = b.cause)`
    : sql`b.cause IN (SELECT c.cause ${owned} AND c.owner = ${owner})`;
}

function hasAskIn(grant: Grant, period: CardPeriod): Sql {
  return sql`EXISTS (
    SELECT FROM blocker_parts p, LATERAL (
      SELECT FROM waiting_asks w, ${CARD_OF_ASK}
      WHERE w.cause = p.cause AND w.fleet = p.fleet AND ${askInPeriod(period)} LIMIT 1
    ) ask WHERE p.cause = b.cause AND ${granted(grant, 'p.fleet')})`;
}

/** The largest blockers that meet the query's filters. */
function largestMatching(grant: Grant, query: BlockerQuery): Rows<Cause & { total: number }> {
  const { limit, causes, owner, since, until } = query;
  // The comparison with 1 is `isBlocker`, for the reader's own parts.
  return sql`
    SELECT b.cause, count(*) OVER () AS total FROM blockers b, LATERAL (
      SELECT sum(cards) AS cards, sum(agents) AS agents, min(id) AS id FROM blocker_parts
      WHERE cause = b.cause AND ${granted(grant, 'fleet')}
    ) own
    WHERE CASE WHEN starts_with(b.cause, 'words.') THEN own.agents ELSE own.cards END > 1
      AND ${owner ? hasOwner(grant, owner) : sql`true`} AND ${since || until ? hasAskIn(grant, query) : sql`true`}
      AND ${causes ? sql`b.cause = ANY(${arrayText(causes)}::text[])` : sql`true`}
    ORDER BY own.agents DESC, own.id LIMIT ${limit}`;
}

const bySize = (a: Blocker, b: Blocker): number => b.agents - a.agents || Number(a.id) - Number(b.id) || 0;

/** The largest blockers, or those among `causes`. */
export function listBlockers(
  db: Database,
  grant: Grant,
  query: BlockerQuery,
): Promise<{ items: Blocker[]; total: number }> {
  const { limit, causes, owner, since, until } = query;
  return inSnapshot(db, async (tx) => {
    if (owner || since || until) {
      const [found] = await select(tx, largestMatching(grant, query));
      const items = await summariesOf(
        tx,
        grant,
        found.map(({ cause }) => cause),
      );
      return { items: items.sort(bySize), total: found[0]?.total ?? 0 };
    }
    if (causes) {
      const found = (await summariesOf(tx, grant, causes)).sort(bySize);
      return { items: found.slice(0, limit), total: found.length };
    }
    const [counts, spans] = await select(tx, ...talliesFor([grant]));
    const [largest] = await select(tx, largestCauses(grant, spans, limit));
    const items = await summariesOf(
      tx,
      grant,
      largest.map(({ cause }) => cause),
    );
    return { items: items.sort(bySize), total: blockerTotalsIn({ counts, spans }, grant).blockers };
  });
}

/** The causes that an id can stand for, the likeliest first: a blocker's, a card's, and what those were merged into. */
function causesNamedBy(grant: Grant, name: string): Rows<Cause> {
  const id = sql`${isCardId(name) ? name : null}::bigint`;
  return sql`
    WITH named (rank, cause) AS (
      SELECT 1, ${name}::text COLLATE "C"
      UNION ALL
      SELECT 2, p.cause FROM blocker_parts p WHERE p.id = ${id}
        AND (${granted(grant, 'p.fleet')} OR EXISTS (SELECT FROM blockers b WHERE b.cause = p.cause AND b.id = p.id))
      UNION ALL
      SELECT 3, cause FROM cards WHERE id = ${id} AND cause IS NOT NULL AND ${granted(grant, 'fleet')}
    )
    SELECT cause FROM (
      SELECT rank, cause FROM named
      UNION
      SELECT rank + 3, merged_into FROM named JOIN merges USING (cause) WHERE ${granted(grant, 'fleet')}
    ) candidate ORDER BY rank`;
}

/** As `findBlocker`, but it reads only the title, and does so even if just one ask is left. */
export async function findBlockerTitle(
  tx: Transaction,
  grant: Grant,
  name: string,
): Promise<string | undefined> {
  const causes = (await select(tx, causesNamedBy(grant, name)))[0].map(({ cause }) => cause);
  const [asks] = await select(tx, oldestAsksOf(causes, grant));
  const [oldest] = causes.flatMap((cause) => asks.filter((ask) => ask.cause === cause));
  return oldest && titleOfCause(oldest, [oldest.newest_title]);
}

/** `name` is a blocker's id or cause, or the id of a card that is or was in it. */
export function findBlocker(db: Database, grant: Grant, name: string): Promise<Blocker | undefined> {
  return inSnapshot(db, async (tx) => {
    const [candidates] = await select(tx, causesNamedBy(grant, name));
    return (
      await summariesOf(
        tx,
        grant,
        candidates.map(({ cause }) => cause),
      )
    )[0];
  });
}
