import { expect, test } from 'vitest';
import { type Fired, SeenCards } from './seen-cards.ts';

function serverWith(counts: Record<string, number>) {
  const server = {
    isDown: false,
    marked: [] as Fired[],
    read: (ids: string[]) => Promise.resolve(ids.map((id) => ({ id, occurrences: counts[id] ?? 0 }))),
    mark(cards: Fired[]) {
      if (server.isDown) return Promise.reject(new Error('Down'));
      server.marked.push(...cards);
      return Promise.resolve();
    },
  };
  return server;
}

const card = (id: string, occurrences = 1): Fired => ({ id, occurrences });

test('a card that was shown is saved once and stays new, and one that was only loaded is not saved', async () => {
  const server = serverWith({ old: 1 });
  const seen = new SeenCards(server);
  const cards = [card('old'), card('shown'), card('below')];
  for (let round = 0; round < 2; round += 1) {
    seen.want(cards);
    seen.show(cards.slice(0, 2));
    await seen.sync();
  }

  expect(cards.map((each) => seen.isNew(each))).toEqual([false, true, true]);
  expect(server.marked).toEqual([card('shown')]);
});

test('opening a card clears its mark until it fires again', async () => {
  const seen = new SeenCards(serverWith({}));
  seen.want([card('a')]);
  seen.dismiss([card('a')]);
  await seen.sync();

  expect([seen.isNew(card('a')), seen.isNew(card('a', 2))]).toEqual([false, true]);
});

test('what could not be saved is sent the next time', async () => {
  const server = Object.assign(serverWith({}), { isDown: true });
  const seen = new SeenCards(server);
  seen.show([card('a')]);
  await expect(seen.sync()).rejects.toThrow('Down');

  server.isDown = false;
  await seen.sync();
  expect(server.marked).toEqual([card('a')]);
});
