import type { StoredCard } from '@agent-center/contracts';
import type { Pipeline } from '../connections/pipeline.ts';
import { RunDraft } from '../runs/run-draft.ts';
import { type Results, type Rows, selectWhileLocked, type Sql } from '../sql.ts';
import { cardsWhere, hasIdIn, openCardsFor } from './card-queries.ts';
import { Draft, type Reservation } from './draft.ts';
import type { PostGroups } from './groups.ts';

/** One transaction on the feed. It reads cards into a draft, which `changeFeed` then saves. */
export class FeedChange {
  /** Other tables' writes, which are saved along with the draft. */
  readonly writes: Sql[] = [];
  /** The revision of the rules that this change applies. If they change before it commits, it starts again. */
  rulesRevision: string | undefined;
  /** For the timeline: who acts, if the cards' `triaged_by` does not say so, as in a merge. */
  actor: string | undefined;
  /** For the timeline: the cards are put back as they were, which their fields alone do not show. */
  isUndo = false;
  readonly draft = new Draft();
  readonly runs = new RunDraft();
  /** Reads are sent right behind the statement that locks the agents, and need not wait for its answer. */
  readonly locked: Promise<void>;

  constructor(
    private readonly tx: Pipeline,
    locking: Promise<Reservation>,
  ) {
    this.locked = locking.then((reservation) => this.draft.reserve(reservation));
    // A failure is reported by whoever awaits it.
    this.locked.catch(() => undefined);
  }

  async read<const Queries extends readonly Rows<unknown>[]>(...queries: Queries): Promise<Results<Queries>> {
    const [results] = await Promise.all([selectWhileLocked(this.tx, ...queries), this.locked]);
    return results;
  }

  /** Sends statements now and in order, where `writes` are sent at the end and as one. */
  async run(statements: readonly Sql[]): Promise<void> {
    await Promise.all(statements.map((statement) => this.tx.$executeRaw(statement)));
  }

  async load(query: Rows<StoredCard>): Promise<StoredCard[]> {
    const [cards] = await this.read(query);
    this.draft.load(cards);
    return cards;
  }

  loadCards(ids: readonly string[]): Promise<StoredCard[]> {
    return this.load(cardsWhere(hasIdIn(ids)));
  }

  loadOpenCards(groups: readonly PostGroups[]): Promise<StoredCard[]> {
    return this.load(openCardsFor(groups));
  }
}
