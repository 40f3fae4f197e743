import type { Card } from '@agent-center/contracts';
import type { Input } from './operations.ts';
import type { RequestOptions } from './posting.ts';
import type { Transport } from './transport.ts';

export type NewQuery = Omit<NonNullable<Input<'GET /api/v1/new'>['query']>, 'cursor'>;

/** The most that the server takes in one request. */
const CHUNK = 200;

export async function markSeen(
  transport: Transport,
  cards: Iterable<Pick<Card, 'id' | 'occurrences'>> | 'all',
  { signal }: RequestOptions,
): Promise<void> {
  // This one is not retried, because a later attempt would also cover the cards that arrived meanwhile.
  if (cards === 'all') return void (await transport.call('POST /api/v1/seen/all', { signal }));
  const marks = Array.from(cards, ({ id, occurrences }) => ({ id, occurrences }));
  for (let start = 0; start < marks.length; start += CHUNK) {
    const body = { cards: marks.slice(start, start + CHUNK) };
    await transport.callWithRetries('POST /api/v1/seen', { body, signal });
  }
}
