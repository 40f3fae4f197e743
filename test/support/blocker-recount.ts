import assert from 'node:assert/strict';
import { countAgents, isBlocker, PRIORITIES } from '../../packages/contracts/src/index.ts';
import type { Reader } from './actors.ts';
import { rowsOf } from './blockers.ts';

/** What the stored blockers must say, worked out from the cards that a reader can list. */
function blockersAmong(cards) {
  const causes = [...new Set<string>(cards.map(({ cause }) => cause))].sort();
  return causes.flatMap((cause) => {
    const asks = cards.filter((card) => card.cause === cause);
    const counts = { cards: asks.length, agents: countAgents(asks) };
    if (!isBlocker(cause, counts)) return [];
    return {
      cause,
      ...counts,
      fleets: new Set(asks.map(({ fleet }) => fleet)).size,
      unread: asks.filter(({ read_at }) => !read_at).length,
      priority: PRIORITIES.findLast((priority) => asks.some((card) => card.priority === priority)),
      waiting_since: asks.map(({ waiting_since }) => waiting_since).sort()[0],
    };
  });
}

/** The feed must have stopped changing. */
export async function assertBlockersMatchRecount(reader: Reader): Promise<void> {
  const asks = await reader.cards({ category: 'attention' });
  assert.deepEqual(
    asks.filter(({ cause }) => !cause),
    [],
  );
  const expected = blockersAmong(asks);
  const { items, total } = (await reader.get('/blockers', { limit: 200 }).expect(200)).body;
  const listed = items.map(({ cause, cards, agents, fleets, unread, priority, waiting_since }) => ({
    cause,
    cards,
    agents,
    fleets,
    unread,
    priority,
    waiting_since,
  }));
  assert.deepEqual(
    listed.sort((a, b) => (a.cause < b.cause ? -1 : 1)),
    expected,
  );
  assert.deepEqual([total, new Set(items.map(({ id }) => id)).size], [expected.length, expected.length]);
  assert.equal(
    await rowsOf(reader),
    expected.reduce((rows, blocker) => rows - blocker.cards + 1, asks.length),
  );
  for (const { cause, version } of items) {
    assert.deepEqual(
      asks.filter((card) => card.cause === cause && card.version > version),
      [],
    );
  }
}
