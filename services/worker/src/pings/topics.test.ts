import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contentOf, quotedIds } from './content.ts';
import { planPings } from './plan.ts';
import { settlementOf } from './settlement.ts';
import { emptyDraft, withPage } from './summary-draft.ts';
import { rankOf, topicsOf } from './topics.ts';

/** One destination's notices, with the store's part played in memory. */
class Destination {
  readonly pings = [];
  readonly settled = [];
  readonly #cards = [];
  readonly #pinged = new Map();

  /** Each argument is a page of cards, and together they are one backlog. */
  receives(...pages) {
    let draft = emptyDraft(`ping-${this.#cards.length}`, '');
    for (const [index, fields] of pages.entries()) {
      const cards = fields.map((each) => this.#newCard(each));
      const page = topicsOf(cards, (cause) => this.#historyOf(cause, cards), draft.ping_id);
      const isLast = index === pages.length - 1;
      const pings = isLast
        ? planPings(draft, page, 0, () => crypto.randomUUID())
        : [(draft = withPage(draft, page))];
      const { covered, blockers } = settlementOf('', [], page, pings);
      for (const { card_id, ping_id } of covered)
        this.settled.push({ ...this.#cards[Number(card_id)], ping_id });
      for (const blocker of blockers) this.#pinged.set(blocker.cause, blocker);
      if (isLast) this.pings.push(...pings.map((ping) => this.#contentOf(ping)));
    }
    return this;
  }

  #newCard(fields) {
    const id = `${this.#cards.length}`;
    const names = { id, title: `Card ${id}`, agent_id: id, agent_name: `Agent ${id}`, blocked_on: 'The VPN' };
    const card = { ...names, category: 'attention', priority: 'normal', cause: 'named.vpn', ...fields };
    this.#cards.push(card);
    return card;
  }

  #historyOf(cause, pending) {
    const peers = this.settled.filter((card) => card.cause === cause);
    const rank = Math.max(...pending.filter((card) => card.cause === cause).map(rankOf));
    return {
      pinged: this.#pinged.get(cause) ?? null,
      peers: Math.min(2, peers.length),
      has_unread_peer: peers.some(({ isRead }) => !isRead),
      has_peer_as_urgent: peers.some((peer) => rankOf(peer) >= rank),
    };
  }

  #contentOf(ping) {
    const quoted = quotedIds(ping).map((id) => this.#cards[Number(id)]);
    return contentOf(ping, quoted, (cause) => this.#cards.filter((card) => card.cause === cause).length);
  }

  get titles() {
    return this.pings.map(({ title }) => title);
  }
}

const asks = (count, fields = {}) => Array.from({ length: count }, () => fields);

test('however a blocker spreads and is read, it pings three times at most, and every card is accounted for', () => {
  const wave = fc.record({ size: fc.integer({ min: 1, max: 40 }), isRead: fc.boolean() });
  const property = fc.property(fc.array(wave, { minLength: 1, maxLength: 20 }), (waves) => {
    const destination = new Destination();
    for (const { size, isRead } of waves) destination.receives(asks(size, { isRead }));

    const total = waves.reduce((sum, { size }) => sum + size, 0);
    expect(destination.pings.length).toBeLessThanOrEqual(3);
    expect(destination.pings.some(({ kind }) => kind === 'blocker')).toBe(total > 1);
    expect(destination.settled.filter(({ ping_id }) => ping_id)).toHaveLength(total);
  });
  fc.assert(property, { seed: 8765 });
});

test('a blocker pings when it forms, when it has grown tenfold, and whenever its priority rises', () => {
  const destination = new Destination();
  for (const wave of [1, 1, 10, 8, 500]) destination.receives(asks(wave, { priority: 'low' }));
  for (const priority of ['high', 'normal', 'urgent', 'urgent']) destination.receives(asks(1, { priority }));

  expect(destination.pings.map(({ title, priority }) => `${priority}, ${title}`)).toEqual([
    'low, Agent 0: Card 0',
    'low, 2 agents: The VPN',
    'low, 20 agents: The VPN',
    'high, 521 agents: The VPN',
    'urgent, 523 agents: The VPN',
  ]);
});

test('a blocker that goes on after it was read pings once more', () => {
  const destination = new Destination().receives(asks(5, { isRead: true })).receives(asks(1));

  expect(destination.titles).toEqual(['5 agents: The VPN', '6 agents: The VPN']);
});

test('however notices are cut into pages, their summary counts each card and each blocker once', () => {
  const fields = fc.oneof(
    fc.record({
      cause: fc.constantFrom('named.a', 'named.b'),
      priority: fc.constantFrom('normal', 'urgent'),
    }),
    fc.constant({ category: 'activity', cause: null, priority: 'low' }),
  );
  const start = [
    ...asks(2, { cause: 'named.a' }),
    ...asks(2, { cause: 'named.b' }),
    ...asks(4, { category: 'activity', cause: null }),
  ];
  const property = fc.property(fc.array(fc.array(fields, { maxLength: 12 }), { maxLength: 4 }), (pages) => {
    const [paged] = new Destination().receives(start, ...pages).pings;
    const [whole] = new Destination().receives([start, ...pages].flat()).pings;

    expect(paged).toEqual(whole);
    expect(paged.count).toBe([start, ...pages].flat().length);
  });
  fc.assert(property, { seed: 8765 });
});
