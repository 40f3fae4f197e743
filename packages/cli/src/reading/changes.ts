import type { Card, Client } from '@agent-center/client';
import { type Filter, matcherOf } from './filter.ts';

const MAX_CAUGHT_UP = 10_000;

/** The open cards that fired after the newest one that `isOld`, up to a version of the feed, oldest first. */
async function firedSince(
  client: Client,
  filter: Filter,
  isOld: (card: Card) => boolean,
  to: number,
): Promise<Card[]> {
  const cards: Card[] = [];
  for await (const card of client.cards({ ...filter, limit: 200 })) {
    if (isOld(card) || cards.length === MAX_CAUGHT_UP) break;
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
  const matches = await matcherOf(client, filter);
  let seenUpTo: number | undefined;
  let lastFiredAt = new Date().toISOString();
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
    if (event === 'notification' && data.last_seen_at > lastFiredAt) lastFiredAt = data.last_seen_at;
    if (event === 'notification' && matches(data)) yield data;
    if (event === 'reset') {
      const cause = data.unknown_id ? 'The server cannot resume the stream' : 'Too much changed at once';
      say(`${cause}. The open cards that fired follow; triage meanwhile is left out.`);
      // A restored database may have handed out the same versions again, so only times can be compared then.
      const isOld = (card: Card): boolean =>
        data.unknown_id ? card.last_seen_at <= lastFiredAt : card.version <= (seenUpTo ?? Infinity);
      yield* await firedSince(client, filter, isOld, version ?? Infinity);
    }
    seenUpTo = version ?? seenUpTo;
  }
}
