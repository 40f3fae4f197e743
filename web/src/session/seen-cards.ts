import type { Card, SeenCard } from '@agent-center/contracts';
import { shallowReactive } from 'vue';

export type Fired = Pick<Card, 'id' | 'occurrences'>;

export interface SeenServer {
  read: (ids: string[]) => Promise<SeenCard[]>;
  mark: (cards: Fired[]) => Promise<void>;
}

/** The most cards that the server tells of in one request. */
const CHUNK = 200;

/**
 * What one person has seen, during one visit to a list. A card that was shown is saved as seen, and still counts
 * as new until the visit ends, so that its mark does not vanish under the person's eyes.
 */
export class SeenCards {
  /** The fires that had been seen before this visit, or that the person has opened during it. */
  readonly #before = shallowReactive(new Map<string, number>());
  readonly #saved = new Map<string, number>();
  readonly #unread = new Set<string>();
  readonly #unsaved = new Map<string, number>();

  constructor(private readonly server: SeenServer) {}

  isNew({ id, occurrences }: Fired): boolean {
    return occurrences > (this.#before.get(id) ?? Infinity);
  }

  /** Has the next `sync` find out whether these cards are new. */
  want(cards: readonly Fired[]): void {
    for (const { id } of cards) if (!this.#before.has(id)) this.#unread.add(id);
  }

  /** Has the next `sync` save them as seen. */
  show(cards: readonly Fired[]): void {
    this.want(cards);
    for (const { id, occurrences } of cards) raise(this.#unsaved, id, occurrences);
  }

  /** Like `show`, but their marks go at once. */
  dismiss(cards: readonly Fired[]): void {
    for (const { id, occurrences } of cards) raise(this.#before, id, occurrences);
    this.show(cards);
  }

  /** Reads before it saves, or a card would never appear as new. What fails is left for the next call. */
  async sync(): Promise<void> {
    while (this.#unread.size > 0) {
      const ids = [...this.#unread].slice(0, CHUNK);
      for (const { id, occurrences } of await this.server.read(ids)) {
        raise(this.#before, id, occurrences);
        raise(this.#saved, id, occurrences);
      }
      for (const id of ids) this.#unread.delete(id);
    }
    const shown = Array.from(this.#unsaved, ([id, occurrences]) => ({ id, occurrences }));
    await this.server.mark(shown.filter(({ id, occurrences }) => occurrences > (this.#saved.get(id) ?? 0)));
    for (const { id, occurrences } of shown) {
      raise(this.#saved, id, occurrences);
      if (this.#unsaved.get(id) === occurrences) this.#unsaved.delete(id);
    }
  }
}

function raise(counts: Map<string, number>, id: string, count: number): void {
  counts.set(id, Math.max(count, counts.get(id) ?? 0));
}
