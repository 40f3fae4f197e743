import type { DigestCard } from '@agent-center/contracts';
import type { Transaction } from '../database.ts';
import { inPeriod } from '../period.ts';
import { GROUP_HASH } from '../rollups/queue.ts';
import { DAY, isoOf, startOf } from '../rollups/spans.ts';
import { empty, iso, type Rows, select, sql } from '../sql.ts';
import { table } from '../table.ts';
import { bucketsWhere, type Quotable, type Scope, toDigestCard } from './scope.ts';
import { chooseNew, DAY_MS, EARLIER_DAYS, type Likeness, type OpenedCard } from './unusual.ts';

// No index finds a card by its words, and a period may hold a million. So these limits bound how many are read.

/** From each end of each list bucket, so that a flood hides only the cards of its own category and priority. */
const CARDS_PER_END = 250;
const CANDIDATES = 200;
const CANDIDATES_PER_TYPE = 3;
const EARLIER_PER_BUCKET = 100;

/** The candidates are compared a few agents at a time, the most pressing first, until this many cards have been read. */
const AGENTS_PER_READ = 5;
const MAX_EARLIER = 10_000;

type EarlierCard = Likeness & {
  /** @neverNull False if it was opened later, and is here only for `read`. */ is_earlier: boolean;
  /** @neverNull How many cards were read to find them all. */ read: number;
};
type Candidate = OpenedCard & Quotable & { first_seen_at: string };

/** The most pressing of the cards that were opened in the period, apart from those whose group the rollups know. */
function candidatesIn(scope: Scope, earlierSince: number): Rows<Candidate> {
  const { grant, since } = scope;
  const [fleets, inFleet] =
    grant === 'all' ? [empty, empty] : [sql`unnest(${grant}::text[]) f (name),`, sql`AND c.fleet = f.name`];
  // A card of the period may have fired again since it ended, so this has no upper bound.
  const inBucket = sql`
    SELECT id, agent_id, group_id, type, fingerprint, shelf, occurrences, first_seen_at FROM cards c
    WHERE c.shelf = s.shelf ${inFleet} AND c.last_seen_at >= ${since}::timestamp`;
  const limit = grant === 'all' ? CARDS_PER_END : Math.max(20, Math.ceil(CARDS_PER_END / grant.length));
  // The last three digits of a bucket are its category, its priority and its read mark.
  const pressingFirst = sql`shelf % 1000 / 10 DESC, occurrences DESC, id`;
  return sql`
    SELECT c.id::text, c.title, c.agent_id, a.name AS agent_name, a.slug AS agent_slug, c.fleet, c.category, c.priority,
      c.type, c.group_id, c.fingerprint, c.cause, c.occurrences, ${iso('c.first_seen_at')} AS first_seen_at
    FROM (
      SELECT id, place, shelf, occurrences FROM (
        SELECT *, row_number() OVER (PARTITION BY agent_id, type ORDER BY ${pressingFirst}) AS place FROM (
          SELECT DISTINCT ON (agent_id, type, fingerprint) c.* FROM ${fleets} unnest(${bucketsWhere()}) s (shelf), LATERAL (
            (${inBucket} ORDER BY last_seen_at, id LIMIT ${limit})
            UNION (${inBucket} ORDER BY last_seen_at DESC, id DESC LIMIT ${limit})
          ) c
          WHERE ${inPeriod(scope, 'c.first_seen_at')} AND coalesce((
            SELECT last_day < ${isoOf(startOf(DAY, earlierSince))}::timestamp FROM counted_cards
            WHERE group_hash = ${GROUP_HASH} AND card_id < c.id ORDER BY card_id DESC LIMIT 1
          ), true)
          ORDER BY agent_id, type, fingerprint, id
        ) opened
      ) ranked WHERE place <= ${CANDIDATES_PER_TYPE} ORDER BY place, ${pressingFirst} LIMIT ${CANDIDATES}
    ) chosen, LATERAL (SELECT * FROM cards WHERE id = chosen.id LIMIT 1) c JOIN agents a ON a.id = c.agent_id
    ORDER BY chosen.place, chosen.shelf % 1000 / 10 DESC, chosen.occurrences DESC, c.id`;
}

/** Of the cards that the candidates' agents had in the earlier period, one for each way of being like a candidate. */
function earlierCards(
  { since }: Scope,
  earlierSince: number,
  candidates: readonly Candidate[],
): Rows<EarlierCard> {
  const columns = { agent_id: 'uuid', group_id: 'text', type: 'text', fingerprint: 'text' };
  const inBucket = sql`
    SELECT agent_id, group_id, type, fingerprint, first_seen_at FROM cards c WHERE c.agent_id = a.agent_id AND c.shelf = s.shelf`;
  return sql`
    WITH candidates AS (SELECT * FROM ${table(candidates, columns)} candidate)
    SELECT DISTINCT ON (is_earlier, c.agent_id, c.type, same_words, same_group) is_earlier, c.agent_id, c.group_id, c.type, c.fingerprint,
      count(*) OVER () AS read
    FROM (SELECT DISTINCT agent_id FROM candidates) a, unnest(${bucketsWhere()}) s (shelf), LATERAL (
      (${inBucket} AND ${inPeriod({ since: isoOf(earlierSince), until: since }, 'last_seen_at')}
        ORDER BY last_seen_at DESC LIMIT ${EARLIER_PER_BUCKET})
      UNION ALL (${inBucket} AND last_seen_at >= ${since}::timestamp ORDER BY last_seen_at LIMIT ${EARLIER_PER_BUCKET})
    ) c, LATERAL (
      SELECT c.first_seen_at < ${since}::timestamp AS is_earlier,
        CASE WHEN c.fingerprint IN (SELECT fingerprint FROM candidates) THEN c.fingerprint END AS same_words,
        CASE WHEN c.group_id IN (SELECT group_id FROM candidates) THEN c.group_id END AS same_group
    ) likeness`;
}

export async function readNew(tx: Transaction, scope: Scope): Promise<DigestCard[]> {
  const earlierSince = Date.parse(scope.since) - EARLIER_DAYS * DAY_MS;
  const [candidates] = await select(tx, candidatesIn(scope, earlierSince));
  const agents = [...new Set(candidates.map(({ agent_id }) => agent_id))];
  const [compared, earlier]: [Candidate[], Likeness[]] = [[], []];
  for (let read = 0; agents.length > 0 && read < MAX_EARLIER;) {
    const next = agents.splice(0, AGENTS_PER_READ);
    const theirs = candidates.filter(({ agent_id }) => next.includes(agent_id));
    const [cards] = await select(tx, earlierCards(scope, earlierSince, theirs));
    read += cards[0]?.read ?? 0;
    compared.push(...theirs);
    earlier.push(...cards.filter(({ is_earlier }) => is_earlier));
  }
  return chooseNew(compared, earlier).map((card) => toDigestCard(scope, card, card.first_seen_at));
}
