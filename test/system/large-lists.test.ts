// A feed needs thousands of cards before a list reads blocks, or a search takes several rounds.
import {
  type Card,
  compareCards,
  filterMatcherOf,
  newMessageId,
  ordersFor,
  PRIORITIES,
  SentPost,
  STATES,
  statesIn,
} from '@agent-center/contracts';
import * as store from '@agent-center/store';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { triageCards } from '../../services/api/src/triage/triage.ts';
import { applyMessages } from '../../services/worker/src/apply/apply-messages.ts';
import { type BareStore, startBareStore } from '../support/bare-store.ts';
import { query } from '../support/postgres.ts';
import { lacks } from '../support/programs.ts';

const NOW = Date.parse('2031-05-14T12:00:00Z');
const CARDS = 4300;

const timeAt = (ms: number) => new Date(NOW + ms).toISOString();

const LISTS: [store.Grant, object][] = [
  ['all', { type: 'type.0', source_app: 'app-1' }],
  ['all', { agent: 'a', tag: 'TAG-3', unread: true }],
  ['all', { fleet: 'b', type: 'type.1', category: 'attention' }],
  ['all', { fleet: 'a', agent: 'b' }],
  ['all', { type: 'type.0', tag: 'tag-1', priority: 'low', archived: true }],
  [['a', 'c'], { tag: 'tag-2' }],
  [['b'], { source_app: 'app-0', q: 'early' }],
  ['all', { archived: true, priority: 'high' }],
  ['all', { archived: true, agent: 'b', q: 'early' }],
  [['a'], { archived: true, tag: 'tag-4' }],
  ['all', { snoozed: true }],
  ['all', { snoozed: true, source_app: 'app-2' }],
  [['a', 'c'], { snoozed: true, q: 'late' }],
  ['all', { owner: 'admin' }],
  ['all', { owner: 'none' }],
  [['a', 'c'], { owner: 'admin', archived: true }],
  [['b'], { owner: 'none', type: 'type.1' }],
];

const PERIODS: [store.Grant, object][] = [
  ['all', { state: 'all', since: timeAt(20), until: timeAt(23) }],
  ['all', { state: 'open,archived', agent: 'a', since: timeAt(44) }],
  ['all', { state: 'all', tag: 'tag-1', time: 'last_seen_at', since: timeAt(3), until: timeAt(30) }],
  [['a', 'c'], { since: timeAt(1000), until: timeAt(1500) }],
  [['b'], { state: 'all', until: timeAt(2), q: 'early' }],
  ['all', { state: 'all', type: 'type.0', time: 'first_seen_at', since: timeAt(-25), until: timeAt(1) }],
  ['all', { state: 'all', time: 'waiting_since', since: timeAt(10), until: timeAt(40) }],
  ['all', { archived: true, priority: 'low', time: 'archived_at', since: timeAt(3000), until: timeAt(6000) }],
  ['all', { archived: true, since: timeAt(25), until: timeAt(28) }],
  [['a'], { state: 'all', source_app: 'app-1', time: 'archived_at', until: timeAt(3000) }],
  ['all', { snoozed: true, until: timeAt(4) }],
  ['all', { state: 'all', until: timeAt(-100) }],
];

describe.skipIf(lacks('postgres'))('a large feed', () => {
  let url: string, db: store.Database, destroy: BareStore['destroy'] | undefined;
  const agentIds: string[] = [];

  /** Many cards share a millisecond, and every eleventh post is late, so that blocks overlap in time. */
  function fire(index: number, fields = {}, at = NOW + Math.floor(index / 90) - (index % 11 ? 0 : 30)) {
    const post = SentPost.parse({
      group_key: `card-${index}`,
      title: index < 700 ? 'Early' : 'Late',
      type: `type.${index % 2}`,
      source_app: `app-${index % 7}`,
      tags: ['all', `tag-${index % 13}`],
      priority: PRIORITIES[index % 5],
      category: index % 17 ? 'activity' : 'attention',
      ...fields,
    });
    return {
      kind: 'fire',
      id: newMessageId(at),
      agent_id: agentIds[index % 3],
      at: new Date(at).toISOString(),
      post,
    };
  }

  beforeAll(async () => {
    ({ url, db, destroy } = await startBareStore());
    for (const name of ['a', 'b', 'c'])
      agentIds.push((await store.addAgent(db, { name, slug: name, fleet: name }, new Date(NOW))).id);
    await applyMessages(
      db,
      Array.from({ length: CARDS }, (_, index) => fire(index)),
    );
    await query(url, "UPDATE cards SET owner = 'admin' WHERE category = 'attention' AND id % 5 < 2");
  });

  afterAll(() => destroy?.());

  const idsOf = (cards: Card[]) => cards.map(({ id }) => id);
  const everyCard = () => store.listCards(db, 'all', { states: STATES, order: 'recent', limit: CARDS });
  const liveCounts = async () =>
    (await query(url, 'SELECT live_count FROM card_blocks ORDER BY last_version')).map(
      (row) => row.live_count,
    );

  async function updateBlocks() {
    const progress: store.BlockProgress = {};
    while ((await store.updateBlocks(db, progress)) || progress.checkFrom);
  }

  async function expectListsToBeRight(lists = LISTS) {
    const cards = await everyCard();
    for (const [grant, filter] of lists) {
      for (const order of ordersFor(filter)) {
        const states = statesIn(filter);
        const listed: Card[] = [];
        for (let page; !page || page.length === 100; listed.push(...page))
          page = await store.listCards(db, grant, {
            ...filter,
            states,
            order,
            limit: 100,
            after: listed.at(-1),
          });

        const expected = cards
          .filter(filterMatcherOf(filter))
          .filter(({ fleet }) => store.allows(grant, fleet));
        expected.sort((a, b) => compareCards(a, b, order));
        expect(idsOf(listed), JSON.stringify([filter, order])).toEqual(idsOf(expected));
      }
    }
  }

  test('a search finds the same cards, however many rounds it takes to reach them', async () => {
    const early = (await everyCard()).filter(({ title }) => title === 'Early');

    for (const limit of [5, 60]) {
      const found = await store.listCards(db, 'all', {
        q: 'early',
        states: ['open'],
        order: 'recent',
        limit,
      });
      expect(idsOf(found)).toEqual(idsOf(early.slice(0, limit)));
    }
  });

  test('lists with several filters stay right while their blocks go stale, are merged and are added to', async () => {
    await updateBlocks();
    expect(await liveCounts()).toEqual([2048, 2048]);

    // Many cards share each time, and the times follow neither the order of posts nor that of versions.
    const triaged = (await everyCard()).filter(({ type }) => type === 'type.0');
    const scope = { db, wakeups: { publish() {} }, grant: 'all' } as any;
    for (const [turn, seconds] of [3, 5, 1, 4, 2, 7, 6, 9].entries()) {
      const time = timeAt(seconds * 1000);
      const cards = triaged.filter((_, index) => index % 8 === turn).map(({ id }) => ({ id }));
      const action = turn % 3 === 1 ? 'snooze' : 'archive';
      await triageCards(scope, cards, { action, until: time, by: 'admin', at: time });
    }
    await applyMessages(
      db,
      Array.from({ length: 40 }, (_, index) => fire(index * 2 + 1, { type: 'type.0' }, NOW + 2000)),
    );
    await expectListsToBeRight();

    await updateBlocks();
    expect(await liveCounts()).toEqual([2008, 2048]);
    await expectListsToBeRight();

    const reopened = triaged.filter((_, index) => index % 3 === 0).map(({ id }) => ({ id }));
    for (const action of ['unarchive', 'wake'] as const)
      await triageCards(scope, reopened, { action, by: 'admin', at: timeAt(9000) });
    await expectListsToBeRight([...LISTS, ...PERIODS]);

    // A worker that knows no owners has written the blocks.
    await query(
      url,
      "UPDATE card_blocks SET has_owners = false; DELETE FROM card_bitmaps WHERE value LIKE 'own%'",
    );
    const owned = { owner: 'admin', type: 'type.1', states: ['open'], order: 'recent', limit: 200 } as const;
    const ownedCards = (await everyCard()).filter(filterMatcherOf(owned));
    expect(ownedCards).not.toEqual([]);
    expect(await store.listCards(db, 'all', owned)).toEqual(ownedCards);
    await updateBlocks();
    expect(await query(url, 'SELECT FROM card_blocks WHERE NOT has_owners')).toEqual([]);
    expect(await store.listCards(db, 'all', owned)).toEqual(ownedCards);

    // So has one that knows no times.
    await query(url, 'UPDATE card_blocks SET has_times = false; DELETE FROM card_block_times');
    const early = {
      until: timeAt(0),
      except_cause: ['none'],
      states: ['open'],
      order: 'oldest',
      limit: 200,
    } as const;
    const earlyCards = (await everyCard()).filter(filterMatcherOf(early)).reverse();
    expect(earlyCards).not.toEqual([]);
    expect(await store.listCards(db, 'all', early)).toEqual(earlyCards);
    await updateBlocks();
    expect(await store.listCards(db, 'all', early)).toEqual(earlyCards);

    // All of the above would also pass if no list read the blocks.
    const pair = { type: 'type.1', tag: 'all', states: ['open'], order: 'recent', limit: 200 } as const;
    expect(await store.listCards(db, 'all', pair)).toHaveLength(200);
    const archived = { tag: 'all', states: ['archived'], order: 'archived', limit: 200 } as const;
    expect(await store.listCards(db, 'all', archived)).toHaveLength(200);
    await query(url, 'DELETE FROM card_bitmaps');
    expect((await store.listCards(db, 'all', archived)).length).toBeLessThan(200);
    expect((await store.listCards(db, 'all', pair)).length).toBeLessThan(200);
    expect((await store.listCards(db, 'all', early)).length).toBeLessThan(earlyCards.length);
  });
});
