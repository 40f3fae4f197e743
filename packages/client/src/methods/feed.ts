import type { Card, CardDetail, Facets, Occurrence, Page } from '@agent-center/contracts';
import type { Input } from '../operations.ts';
import { itemsOf } from '../paging.ts';
import type { RequestOptions } from '../posting.ts';
import { markSeen, type NewQuery } from '../seen.ts';
import { type FeedEvent, follow, type FollowOptions } from '../stream.ts';
import { Transport } from '../transport.ts';

export type FeedQuery = NonNullable<Input<'GET /api/v1/notifications'>['query']>;
export type OccurrenceQuery = NonNullable<Input<'GET /api/v1/notifications/:id/occurrences'>['query']>;

/** Reads the feed. */
export abstract class FeedMethods extends Transport {
  /** One page of the feed. */
  async page(query: FeedQuery = {}, { signal }: RequestOptions = {}): Promise<Page<Card>> {
    return (await this.callWithRetries('GET /api/v1/notifications', { query, signal })).body;
  }

  /** Every card that matches, fetched a page of `limit` at a time. */
  cards(query: Omit<FeedQuery, 'cursor'> = {}, options: RequestOptions = {}): AsyncGenerator<Card, void> {
    return itemsOf((cursor) => this.page({ ...query, cursor }, options));
  }

  /** One card, with its metadata and history. */
  async card(id: string, { signal }: RequestOptions = {}): Promise<CardDetail> {
    return (await this.callWithRetries('GET /api/v1/notifications/:id', { params: { id }, signal })).body;
  }

  /** A card's occurrences, newest first unless `order` is "oldest", fetched a page of `limit` at a time. */
  occurrences(
    id: string,
    query: Omit<OccurrenceQuery, 'cursor'> = {},
    { signal }: RequestOptions = {},
  ): AsyncGenerator<Occurrence, void> {
    return itemsOf(async (cursor) => {
      const input = { params: { id }, query: { ...query, cursor }, signal };
      return (await this.callWithRetries('GET /api/v1/notifications/:id/occurrences', input)).body;
    });
  }

  /** The counts of open cards: in all, and by agent, type, priority, source, tag and fleet. */
  async facets({ signal }: RequestOptions = {}): Promise<Facets> {
    return (await this.callWithRetries('GET /api/v1/notifications/facets', { signal })).body as Facets;
  }

  /** The open cards that have fired since you last saw them, whoever has read them. Listing marks nothing. */
  newCards(query: NewQuery = {}, { signal }: RequestOptions = {}): AsyncGenerator<Card, void> {
    return itemsOf(
      async (cursor) =>
        (await this.callWithRetries('GET /api/v1/new', { query: { ...query, cursor }, signal })).body,
    );
  }

  /** Marks these cards as you saw them, or every card, as seen by you alone. A later fire is new again. */
  markSeen(
    cards: Iterable<Pick<Card, 'id' | 'occurrences'>> | 'all',
    options: RequestOptions = {},
  ): Promise<void> {
    return markSeen(this, cards, options);
  }

  /** Every change from now on. It reconnects and resumes for ever, and throws only if the token is refused. */
  follow(options: FollowOptions = {}): AsyncGenerator<FeedEvent, void> {
    return follow(this, options);
  }
}
