import type { Card, Client } from '@agent-center/client';
import { type Filter, matches } from './filter.ts';

const MAX_CAUGHT_UP = 10_000;

/** The open cards that fired between two versions of the feed, oldest first. */
async function firedBetween(client: Client, filter: Filter, from: number, to: number): Promise<Card[]> {
  const cards: Card[] = [];
  for await (const card of client.cards({ ...filter, limit: 200 })) {
    if (card.version <= from || cards.length === MAX_CAUGHT_UP) break;
    // The stream has the later ones.
    if (card.version <= to) cards.push(card);
  }
  return cards.reverse();
}

/** Each card that changes and matches, as it is then. `say` is told how the connection stands. */
export async function* changedCards(
  client: Client,
  filter: Filter,
  say: (line: string) => void,
): AsyncGenerator<Card, void> {
  let seenUpTo: number | undefined;
  let isLive = false;
  for await (const { event, data, version } of client.follow()) {
    if (event === 'lost') {
      // A server that never answered is more likely mistyped than restarting.
      if (seenUpTo === undefined) throw data;
      if (isLive) say(`${data.message} Reconnecting; what happens meanwhile will follow.`);
      isLive = false;
      continue;
    }
    if (!isLive) say(`Watching ${client.url}`);
    isLive = true;
    if (event === 'notification' && matches(data, filter)) yield data;
    if (event === 'reset') {
      say('Too much changed at once. The open cards that fired follow; triage meanwhile is left out.');
      yield* await firedBetween(client, filter, seenUpTo ?? Infinity, version ?? Infinity);
    }
    seenUpTo = version ?? seenUpTo;
  }
}
