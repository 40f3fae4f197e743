import type { Card, Occurrence, Period } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { RUN_OF_OCCURRENCE } from '../feed/card-detail.ts';
import { inPeriod } from '../period.ts';
import { iso, type Rows, select, sql } from '../sql.ts';
import { table } from '../table.ts';
import { readInTurn } from './read-in-turn.ts';

const PAGE_ROWS = 1000;
const PAGE_BYTES = 4_000_000;

/** One in this many is read even if it is outside the period, so that a page ends however many are to be passed over. */
const MARKER_EVERY = 100;

type Counted = Pick<Card, 'id' | 'occurrences'>;

interface OccurrenceRow extends Omit<Occurrence, 'id'> {
  /** @neverNull It is part of the key. */
  card_id: string;
  /** @neverNull It compares times that every row has. */
  is_in_period: boolean;
  /** @neverNull The size of this payload and those before it in the page. */
  bytes: number;
}

/** The occurrences of these cards, in their order, starting behind the first card's number `after`. */
function pageOf(cards: readonly Counted[], after: number, period: Period): Rows<OccurrenceRow> {
  const spans = cards.map(({ id, occurrences }, index) => ({
    id,
    after: index ? 0 : after,
    last: occurrences,
  }));
  const isInPeriod = inPeriod(period, 'seen_at');
  return sql`
    SELECT card_id::text, number, ${iso('seen_at')} AS seen_at, payload AS payload_json, ${isInPeriod} AS is_in_period, bytes,
      ${RUN_OF_OCCURRENCE} AS run
    FROM (
      SELECT o.*, sum(size) OVER (ROWS UNBOUNDED PRECEDING) AS bytes
      FROM ${table(spans, { id: 'bigint', after: 'bigint', last: 'bigint' })} card, LATERAL (
        SELECT *, octet_length(payload::text) AS size FROM occurrences
        WHERE card_id = card.id AND number > card.after AND number <= card.last
          AND (${isInPeriod} OR number % ${MARKER_EVERY}::int = 0)
        ORDER BY number LIMIT ${PAGE_ROWS}
      ) o LIMIT ${PAGE_ROWS}
    ) page WHERE bytes - size < ${PAGE_BYTES}::int`;
}

/**
 * Reads the occurrences of some cards, a page at a time. One page serves many quiet cards, and a busy card takes many
 * pages. Fires that came after a card was read are left out, so that its history agrees with its count.
 */
export class OccurrenceReader {
  #rows: OccurrenceRow[] = [];
  #hasLastPage = false;

  constructor(
    private readonly db: Database,
    private readonly cards: readonly Counted[],
    private readonly period: Period,
  ) {}

  /** Call it for each of the cards, in their order. */
  async *of(card: Counted): AsyncGenerator<Occurrence[], void> {
    for (let after = 0; ; await this.#readPage(card, after)) {
      const own = this.#rows.splice(0, this.#rows.findLastIndex(({ card_id }) => card_id === card.id) + 1);
      yield own
        .filter(({ is_in_period }) => is_in_period)
        .map(({ number, seen_at, run, payload_json }) => ({
          id: `${card.id}.${number}`,
          number,
          seen_at,
          run,
          payload_json,
        }));
      if (this.#rows.length > 0 || this.#hasLastPage) return;
      after = own.at(-1)?.number ?? after;
    }
  }

  async #readPage(from: Counted, after: number): Promise<void> {
    const page = pageOf(this.cards.slice(this.cards.indexOf(from)), after, this.period);
    [this.#rows] = await readInTurn(this.db, (tx) => select(tx, page));
    this.#hasLastPage = this.#rows.length < PAGE_ROWS && (this.#rows.at(-1)?.bytes ?? 0) < PAGE_BYTES;
  }
}
