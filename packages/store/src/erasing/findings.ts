import type { Erasure, ErasureCounts, ErasureRecipient } from '@agent-center/contracts';

const MAX_EXAMPLES = 5;

/** What an erasure has found so far. It is stored, and so holds neither the text nor any card's words. */
export interface StoredFindings extends Pick<Erasure, 'found' | 'destinations' | 'kept'> {
  example_ids: string[];
}

export class Findings {
  readonly counts: ErasureCounts = {
    cards: 0,
    occurrences: 0,
    notes: 0,
    runs: 0,
    signals: 0,
    pings: 0,
    set_aside: 0,
    queued: 0,
    other: 0,
  };
  readonly kept: Erasure['kept'] = {};
  /** The fleets whose readers have yet to be told that something has changed. */
  readonly changedFleets = new Set<string>();
  readonly #exampleIds = new Set<string>();
  readonly #recipients = new Map<string, ErasureRecipient>();

  get total(): number {
    return Object.values(this.counts).reduce((sum, count) => sum + count, 0);
  }

  /** Records a card that holds the text, or whose history does. */
  addCard(id: string, fleet: string): void {
    if (this.#exampleIds.size < MAX_EXAMPLES) this.#exampleIds.add(id);
    this.changedFleets.add(fleet);
  }

  addRecipient(sent: ErasureRecipient): void {
    const key = sent.id ?? JSON.stringify([sent.name, sent.person]);
    const known = this.#recipients.get(key);
    this.#recipients.set(key, {
      ...sent,
      delivered: sent.delivered + (known?.delivered ?? 0),
      unconfirmed: sent.unconfirmed + (known?.unconfirmed ?? 0),
      last_at: known && known.last_at > sent.last_at ? known.last_at : sent.last_at,
    });
  }

  toStored(): StoredFindings {
    const recipients = [...this.#recipients.values()];
    // A timeline only adds the destinations whose own log no longer has the ping.
    const logged = new Set(recipients.flatMap(({ id, name }) => (id ? name : [])));
    const destinations = recipients.filter(({ id, name }) => id ?? !logged.has(name));
    return { found: this.counts, kept: this.kept, example_ids: [...this.#exampleIds], destinations };
  }
}
