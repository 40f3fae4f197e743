import type { StoredCard, StoredRun } from '@agent-center/contracts';
import { afterRunAskChanged } from '@agent-center/contracts/lifecycle';
import type { FeedChange } from '../feed/feed-change.ts';
import { iso, type Rows, sql, type Sql } from '../sql.ts';
import { insertInto, table } from '../table.ts';
import { RUN_OF_ID, storedRunColumns } from './run-columns.ts';
import { type NewStep, stateStep } from './run-draft.ts';
import type { AskState } from './run-events.ts';

/** An ask that a run has posted. */
export interface RunAsk {
  card_id: string;
  run: string;
  waiting_since: string;
  occurrence: number;
  is_open: boolean;
}

/** The asks of runs that one transaction has loaded or added. It makes the runs follow them. */
export class RunAsks {
  /** By card, and then by run. */
  readonly #asks = new Map<string, Map<string, RunAsk>>();
  readonly #changed = new Set<RunAsk>();
  readonly #deleted: RunAsk[] = [];
  /** How many open asks each run has. A run may have more, but then this transaction cannot end them all. */
  readonly #openCounts = new Map<string, number>();

  constructor(private readonly feed: FeedChange) {}

  /** Loads the rows of `run_asks` that `rows` selects, which are of at most `cards` cards, and their runs. */
  async load(rows: Sql, cards: number): Promise<RunAsk[]> {
    const asks: Rows<RunAsk> = sql`
      SELECT card_id::text, run::text, ${iso('waiting_since')} AS waiting_since, occurrence, is_open FROM (${rows}) a`;
    const runs: Rows<StoredRun & { open_asks: number }> = sql`
      SELECT ${storedRunColumns}, (
        SELECT count(*) FROM (
          SELECT FROM run_asks WHERE (run, is_open) >= (r.id, true) AND run <= r.id
          ORDER BY run, is_open LIMIT ${cards + 1}::int) counted
      ) AS open_asks
      FROM (SELECT DISTINCT run AS id FROM (${rows}) a) wanted, ${RUN_OF_ID}`;
    const [foundAsks, foundRuns] = await this.feed.read(asks, runs);
    for (const { open_asks, ...run } of foundRuns) {
      this.#openCounts.set(run.id, open_asks);
      this.feed.runs.load([run]);
    }
    for (const ask of foundAsks) if (this.#openCounts.has(ask.run)) this.#of(ask.card_id).set(ask.run, ask);
    return foundAsks;
  }

  /** The run has posted this card. Returns whether that leaves it with an open ask there. */
  add(run: StoredRun, { id: card_id, waiting_since, occurrences, archived_at }: StoredCard): boolean {
    if (!waiting_since) return false;
    const known = this.#of(card_id).get(run.id);
    const ask = known ?? { card_id, run: run.id, waiting_since, occurrence: occurrences, is_open: false };
    if (ask.waiting_since < waiting_since) Object.assign(ask, { waiting_since, occurrence: occurrences });
    this.#of(card_id).set(run.id, ask);
    this.#setOpen(ask, run, !archived_at);
    return ask.is_open;
  }

  /** Makes the runs that posted a card as an ask follow what has become of it. */
  follow(state: AskState, now: string): void {
    const { runs } = this.feed;
    const { card_id, waiting_since, is_archived, is_resolved: isResolved } = state;
    const at = state.at ?? now;
    for (const ask of this.#of(card_id).values()) {
      // Activity ends an ask for good: the card's next ask is another, on which only its own runs wait.
      const isOver = !waiting_since || waiting_since > ask.waiting_since;
      const isOpen = !isOver && !is_archived;
      if (isOpen !== ask.is_open) {
        const run = runs.get(ask.run);
        const hasOpenAsk = this.#setOpen(ask, run, isOpen) > 0;
        const next = afterRunAskChanged(run, { at, hasOpenAsk, isResolved });
        const ended: NewStep = { kind: 'ask_ended', at, card_id, occurrence: ask.occurrence };
        runs.put(next, ...(!isOpen ? [ended] : next.state === run.state ? [] : [stateStep(next)]));
      }
      if (isOver) this.#delete(ask);
    }
  }

  get writes(): Sql[] {
    const changed = [...this.#changed];
    // One statement must not both delete a row and write it.
    const deleted = this.#deleted.filter(({ card_id, run }) => !this.#of(card_id).has(run));
    if (changed.length + deleted.length === 0) return [];
    const insert = insertInto('run_asks', changed, {
      card_id: 'bigint',
      run: 'bigint',
      waiting_since: 'timestamp',
      occurrence: 'bigint',
      is_open: ['boolean', ({ is_open }) => String(is_open)],
    });
    return [
      sql`${insert} ON CONFLICT (card_id, run) DO UPDATE
        SET waiting_since = excluded.waiting_since, occurrence = excluded.occurrence, is_open = excluded.is_open
        WHERE (run_asks.waiting_since, run_asks.is_open) <> (excluded.waiting_since, excluded.is_open)`,
      sql`DELETE FROM run_asks WHERE ctid = ANY(ARRAY(
        SELECT a.place FROM ${table(deleted, { card_id: 'bigint', run: 'bigint' })} wanted, ${ASK_OF_PAIR}))`,
    ];
  }

  #of(cardId: string): Map<string, RunAsk> {
    const asks = this.#asks.get(cardId) ?? new Map<string, RunAsk>();
    this.#asks.set(cardId, asks);
    return asks;
  }

  /** Returns how many open asks the run is left with. */
  #setOpen(ask: RunAsk, run: StoredRun, isOpen: boolean): number {
    const before = this.#openCounts.get(run.id) ?? Number(run.has_open_ask);
    const count = before - Number(ask.is_open) + Number(isOpen);
    this.#openCounts.set(run.id, count);
    ask.is_open = isOpen;
    this.#changed.add(ask);
    return count;
  }

  #delete(ask: RunAsk): void {
    this.#of(ask.card_id).delete(ask.run);
    this.#changed.delete(ask);
    this.#deleted.push(ask);
  }
}

// In both of these, the order forces a lookup in the primary key, as in `runsNamed`.

/** The first rows `a` of the card `wanted.card_id` that come after a run. */
export function asksOfCard(afterRun: Sql, limit: number): Sql {
  return sql`LATERAL (
    SELECT * FROM run_asks WHERE (card_id, run) > (wanted.card_id, ${afterRun}) AND card_id <= wanted.card_id
    ORDER BY card_id, run LIMIT ${limit}::int) a`;
}

/** The row `a` of `wanted.card_id` and `wanted.run`. */
export const ASK_OF_PAIR: Sql = sql`LATERAL (
  SELECT ctid AS place, * FROM run_asks WHERE (card_id, run) >= (wanted.card_id, wanted.run) ORDER BY card_id, run LIMIT 1
) a WHERE a.card_id = wanted.card_id AND a.run = wanted.run`;
