import type { Card, Filter, Page } from '@agent-center/contracts';
import { compareCards, filterMatcherOf, NO_OWNER } from '@agent-center/contracts/feed-query';
import { shallowRef } from 'vue';
import type { Query } from './query.ts';

/** Past this many arrivals, a list forgets them and starts again from its first page. */
export const MAX_ARRIVALS = 2000;

export interface Source {
  /** `version` is how far the stream had come when the page was asked for. */
  page(query: Query, cursor?: string, exceptCauses?: string[]): Promise<Page<Card> & { version: number }>;
  /** More causes whose cards later pages should leave out, given the cards so far. */
  causesToSkip?(query: Query, cards: readonly Card[], skipped: ReadonlyMap<string, Card>): string[];
  /** In place of `filterMatcherOf`, for a filter that depends on who is asking. */
  matcherOf?: (filter: Filter) => (card: Card) => boolean;
  /** A card as it will be once the actions under way are done. */
  expected(card: Card): Card;
}

function keepNewer(cards: Map<string, Card>, card: Card): boolean {
  const isNewer = card.version > (cards.get(card.id)?.version ?? 0);
  if (isNewer) cards.set(card.id, card);
  return isNewer;
}

/**
 * The rows of one query, merged from pages, the stream and replies, in whatever order those come.
 * The list is held while the person is reading it. Rows then change in place, and only the person's own
 * actions add or remove one.
 */
export class CardList {
  readonly rows = shallowRef<Card[]>([]);
  /** How many cards would join the list, or move up in it, if it were not held. */
  readonly waiting = shallowRef(0);
  /** Changes were missed, so it has to be fetched again. */
  readonly isStale = shallowRef(false);
  readonly isLoading = shallowRef(false);
  readonly isComplete = shallowRef(false);
  readonly error = shallowRef<unknown>();
  /** The causes whose cards are not all loaded, each with the first card that it had in the list. */
  readonly skipped = shallowRef<ReadonlyMap<string, Card>>(new Map());
  /** No fire up to this version of the feed is being held back. */
  version = 0;

  readonly #matches: (card: Card) => boolean;
  /** Whether a row stays once the person has acted on it. One that they read or take does, as they are working on it. */
  readonly #stays: (card: Card) => boolean;
  /** The newest copy of each card. Those that left stay a while, so that a late copy cannot bring them back. */
  #cards = new Map<string, Card>();
  /** Each row's card as it was when the row took its place. */
  #places = new Map<string, Card>();
  /** Where the fetched pages end. Cards that sort after it come with a later page. */
  #end: { card: Card; cursor: string } | undefined;
  #fetched = 0;
  #isHeld = false;
  #hasLoaded = false;
  #fetching: Promise<void> = Promise.resolve();
  #fetches = 0;
  #receivedSinceReload: Map<string, Card> | undefined;

  /** The cards of `known` that match are shown until the first page comes. */
  constructor(
    readonly query: Query,
    private readonly source: Source,
    known: readonly Card[] = [],
  ) {
    const { matcherOf = filterMatcherOf } = source;
    const { archived, snoozed, state, owner } = query.filter;
    this.#matches = matcherOf(query.filter);
    this.#stays = matcherOf({ archived, snoozed, state, owner: owner === NO_OWNER ? undefined : owner });
    this.receive(known);
  }

  get isHeld(): boolean {
    return this.#isHeld;
  }

  get(id: string): Card | undefined {
    return this.#cards.get(id);
  }

  receive(cards: readonly Card[], streamVersion = 0): void {
    const isFull = this.waiting.value >= MAX_ARRIVALS;
    const taken = cards.filter(
      (card) =>
        (this.#cards.has(card.id) || (!isFull && !this.#isSkipped(card))) && keepNewer(this.#cards, card),
    );
    if (this.#receivedSinceReload) for (const card of cards) keepNewer(this.#receivedSinceReload, card);
    if (taken.length > 0) this.#layOut();
    if (isFull || this.#places.size > this.#fetched + MAX_ARRIVALS) this.invalidate();
    if (!this.waiting.value && !this.isStale.value && !this.#receivedSinceReload)
      this.version = Math.max(this.version, streamVersion);
  }

  /** The person acted on these, so they come and go even while the list is held. */
  settle(ids: Iterable<string>): void {
    for (const id of ids) {
      const known = this.#cards.get(id);
      const card = known && this.source.expected(known);
      if (!card || !this.#stays(card)) this.#places.delete(id);
      else if (this.#belongs(card) && !this.#places.has(id)) this.#places.set(id, card);
    }
    this.#layOut();
  }

  hold(isHeld: boolean): void {
    this.#isHeld = isHeld;
    if (!isHeld) this.catchUp();
  }

  catchUp(): void {
    this.#layOut(false);
    if (this.isStale.value && !this.isLoading.value) void this.reload();
  }

  invalidate(): void {
    this.isStale.value = true;
    if (!this.#isHeld && !this.isLoading.value && !this.error.value) void this.reload();
  }

  /** Starts again from the first page, once `ready` has settled. No other page is fetched until then. */
  reload(ready?: Promise<unknown>): Promise<void> {
    return this.#fetch(async () => {
      await Promise.allSettled([ready]);
      const received = (this.#receivedSinceReload = new Map());
      this.isStale.value = false;
      try {
        const page = await this.source.page(this.query);
        this.#cards = received;
        this.#fetched = 0;
        this.skipped.value = new Map();
        this.#hasLoaded = true;
        this.version = Math.max(page.version, ...page.items.map(({ version }) => version));
        this.#add(page);
        this.#layOut(false);
      } catch (error) {
        this.isStale.value = true;
        throw error;
      } finally {
        this.#receivedSinceReload = undefined;
      }
    });
  }

  async loadMore(): Promise<void> {
    const cursor = this.#end?.cursor;
    if (!cursor || this.isLoading.value) return;
    await this.#fetch(async () => {
      this.#skipMore();
      this.#add(await this.source.page(this.query, cursor, [...this.skipped.value.keys()]));
      this.#layOut();
    });
  }

  /** Call it once no card of the cause is left to load. */
  stopSkipping(cause: string): void {
    this.skipped.value = new Map([...this.skipped.value].filter(([each]) => each !== cause));
  }

  retry(): Promise<void> {
    return this.isStale.value || !this.#hasLoaded ? this.reload() : this.loadMore();
  }

  /** One at a time, and never cut short: in a storm, a fetch that gave way to the next might never finish. */
  #fetch(run: () => Promise<void>): Promise<void> {
    this.#fetches += 1;
    this.isLoading.value = true;
    this.error.value = undefined;
    this.#fetching = this.#fetching
      .then(run)
      .catch((error: unknown) => void (this.error.value = error))
      .then(() => {
        this.isLoading.value = --this.#fetches > 0;
        if (this.isStale.value) this.invalidate();
      });
    return this.#fetching;
  }

  #add({ items, next_cursor }: Page<Card>): void {
    const last = items.at(-1);
    this.#end = last && next_cursor ? { card: last, cursor: next_cursor } : undefined;
    this.isComplete.value = !this.#end;
    this.#fetched += items.length;
    for (const card of items) {
      keepNewer(this.#cards, card);
      if (!this.#places.has(card.id) && this.#matches(this.source.expected(card)))
        this.#places.set(card.id, card);
    }
  }

  #skipMore(): void {
    const skipped = new Map(this.skipped.value);
    for (const cause of this.source.causesToSkip?.(this.query, this.rows.value, skipped) ?? []) {
      const first = this.rows.value.find((card) => card.cause === cause);
      if (first) skipped.set(cause, this.#places.get(first.id) ?? first);
    }
    this.skipped.value = skipped;
  }

  /** A card of a skipped cause is of interest only if it would move its blocker's row up. */
  #isSkipped(card: Card): boolean {
    const first = card.cause ? this.skipped.value.get(card.cause) : undefined;
    return first !== undefined && compareCards(card, first, this.query.order) > 0;
  }

  #belongs(card: Card): boolean {
    return this.#matches(card) && (!this.#end || compareCards(card, this.#end.card, this.query.order) <= 0);
  }

  #layOut(isHeld = this.#isHeld): void {
    const { expected } = this.source;
    const { order } = this.query;
    const cards = [...this.#cards.values()].map(expected);
    const places = isHeld ? [...this.#places.values()] : cards.filter((card) => this.#belongs(card));
    places.sort((a, b) => compareCards(a, b, order));
    if (!isHeld) this.#places = new Map(places.map((card) => [card.id, card]));

    this.rows.value = isHeld ? places.map((place) => expected(this.#cards.get(place.id) ?? place)) : places;
    const hasNewFire = (card: Card): boolean =>
      card.occurrences > (this.#places.get(card.id)?.occurrences ?? 0) && this.#belongs(card);
    this.waiting.value = isHeld ? cards.filter(hasNewFire).length : 0;
    this.#forgetUnlisted();
  }

  #forgetUnlisted(): void {
    // A page on its way may hold older copies of them.
    if (this.isLoading.value || this.#cards.size <= this.#places.size + 2 * MAX_ARRIVALS) return;
    for (const [id, card] of this.#cards) {
      const isWanted = this.#places.has(id) || this.#belongs(card) || this.source.expected(card) !== card;
      if (!isWanted) this.#cards.delete(id);
    }
  }
}
