import { describe, expect } from 'vitest';
import { ask, blockersOf, hire } from '../support/blockers.ts';
import { inAnHour } from '../support/cards.ts';
import { query } from '../support/postgres.ts';
import { expectProblem } from '../support/problem.ts';
import { deviceOf } from '../support/receiver.ts';
import { test as scenario } from '../support/scenario.ts';

async function addPerson(admin, fields) {
  const viewer = await admin.addViewer(fields);
  return Object.assign(viewer, { name: `viewer:${viewer.record.label}` });
}

type Person = Awaited<ReturnType<typeof addPerson>>;

const test = scenario.extend<{ alice: Person; bob: Person; onVpn: object }>({
  alice: async ({ admin, fleet }, use) => use(await addPerson(admin, { fleets: [fleet] })),
  bob: async ({ admin, fleet }, use) => use(await addPerson(admin, { fleets: [fleet] })),
  onVpn: ({ fleet }, use) => use(ask('No route', { blocked_on: `${fleet} vpn` })),
});

const ownersOf = async (reader, query = {}) => (await reader.cards(query)).map(({ owner }) => owner);
const idsOf = async (reader, query) => (await reader.cards(query)).map(({ id }) => id);
const bulk = async (reader, body) => (await reader.post('/notifications/bulk', body).expect(200)).body;
const keyed = (post, group_key) => ({ ...post, group_key });

async function asksOf(agent, post, count) {
  for (let first = 0; first < count; first += 100) {
    const items = Array.from({ length: Math.min(100, count - first) }, (_, n) =>
      keyed(post, `k${first + n}`),
    );
    await agent.postsBatch(items);
  }
}

describe('one ask', () => {
  test('of two who take it at once one wins, and the other is told who', async ({
    agent,
    alice,
    bob,
    onVpn,
  }) => {
    const card = await agent.reports(onVpn);

    const replies = await Promise.all([alice, bob].map((person) => person.triages(card, 'take')));

    const [won, lost] = replies.toSorted((a, b) => a.status - b.status);
    const { owner } = won.body;
    expect(won.body).toMatchObject({ triaged_by: owner, taken_at: expect.any(String), read_at: null });
    expectProblem(lost, 409);
    expect(lost.body).toMatchObject({ owner, detail: expect.stringContaining(owner) });
  });

  test("acting on another person's takes take_over", async ({ agent, alice, bob, onVpn }) => {
    const card = await agent.reports(onVpn);
    const { body: taken } = await alice.triages(card, 'take').expect(200);
    await alice.triages(card, 'take').expect(200, taken);
    for (const [action, body] of [['take'], ['release'], ['assign', { to: 'me' }]] as [string, object][])
      expect((await bob.triages(card, action, body).expect(409)).body.owner).toBe(alice.name);

    await bob.triages(card, 'take', { take_over: true }).expect(200);
    const { body: assigned } = await bob.triages(card, 'assign', { to: alice.record.label.toUpperCase() });
    const { body: released } = await alice.triages(card, 'release');

    expect(assigned).toMatchObject({ owner: alice.name, triaged_by: bob.name });
    expect(released).toMatchObject({ owner: null, taken_at: taken.taken_at });
  });

  test('its owner stays through repeats and into the archive, and no agent sees it', async ({
    agent,
    alice,
    onVpn,
  }) => {
    const card = await agent.reports(keyed(onVpn, 'vpn'));
    await alice.triages(card, 'take').expect(200);

    const repeat = await agent.reports(ask('Other words', { group_key: 'vpn' }));
    const { text: ownCards } = await agent.get('/me/notifications', { owner: 'none' }).expect(200);
    await agent.resolves('vpn');

    expect(JSON.stringify(repeat)).not.toMatch(/owner|taken_at/);
    expect(JSON.parse(ownCards).items).toEqual([expect.not.objectContaining({ owner: alice.name })]);
    expect(await ownersOf(alice, { archived: true, owner: 'me' })).toEqual([alice.name]);
    expectProblem(await alice.triages(card, 'release'), 409);
  });

  test('only a responder of its fleet can have it', async ({ admin, agent, alice, fleet, onVpn }) => {
    const card = await agent.reports(onVpn);
    const other = `${fleet}-other`;
    const reader = await addPerson(admin, { roles: { [fleet]: 'reader', [other]: 'responder' } });
    const stranger = await addPerson(admin, { fleets: [other] });

    expectProblem(await reader.triages(card, 'take'), 403);
    expectProblem(await reader.triages(card, 'archive'), 403);
    expectProblem(await stranger.triages(card, 'take'), 404);
    for (const to of [reader.name, stranger.name])
      expectProblem(await alice.triages(card, 'assign', { to }), 422);
    expect(await bulk(admin, { action: 'assign', to: reader.name, ids: [card.id] })).toMatchObject({
      changed: 0,
      skipped: 1,
    });
    expectProblem(await alice.triages(await agent.reports(), 'take'), 409);
  });

  test('one that is restored has lost an owner who left meanwhile', async ({
    admin,
    agent,
    alice,
    bob,
    onVpn,
  }) => {
    const card = await agent.reports(onVpn);
    await alice.triages(card, 'take').expect(200);
    await alice.triages(card, 'archive').expect(200);
    await admin.delete(`/viewers/${alice.record.label}`).expect(204);

    expect(await idsOf(bob, { archived: true, owner: alice.name })).toEqual([card.id]);
    expect((await bob.triages(card, 'unarchive')).body.owner).toBeNull();
  });
});

describe('a blocker', () => {
  test('is taken whole by one of those who race, while more asks join', async ({
    admin,
    alice,
    bob,
    fleet,
    onVpn,
  }) => {
    const [early, late] = await hire(admin, fleet, 2);
    await asksOf(early, onVpn, 300);
    await expect.poll(() => blockersOf(alice)).toMatchObject([{ cards: 300, owner: null, unowned: 300 }]);
    const [[{ id }], [newest]] = [await blockersOf(alice), await alice.cards()];

    const joining = (async () => {
      for (let n = 0; n < 10; n++) await late.posts(keyed(onVpn, `k${n}`));
    })();
    const replies = await Promise.all([alice.post(`/blockers/${id}/take`), bob.triages(newest, 'take')]);
    await joining;

    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
    const { owner } = replies.find(({ status }) => status === 409).body;
    expect(owner).toBe(replies[0].status === 200 ? alice.name : bob.name);
    await expect.poll(() => blockersOf(alice)).toMatchObject([{ cards: 310, owner, unowned: 0 }]);
    expect(new Set(await ownersOf(alice))).toEqual(new Set([owner]));
  });

  test('goes to the person who was given it, though the replica that decided so died', async ({
    admin,
    alice,
    bob,
    fleet,
    onVpn,
    site,
  }) => {
    const [a, b, c] = await hire(admin, fleet, 3);
    for (const agent of [a, b]) await agent.reports(onVpn);
    const [card] = await alice.cards();
    const change = { owner: bob.name, by: alice.name, fleets: [fleet], at: card.last_seen_at };
    await query(
      site.databaseUrl,
      `INSERT INTO handovers VALUES ('${card.cause}', gen_random_uuid(), '${JSON.stringify(change)}', false, '2999-01-01')`,
    );

    await c.reports(onVpn);
    expect(await ownersOf(alice)).toEqual([bob.name, null, null]);
    const taking = Promise.resolve(alice.triages(card, 'take'));
    await query(
      site.databaseUrl,
      `UPDATE handovers SET touched_at = '2000-01-01' WHERE cause = '${card.cause}'`,
    );

    expect((await taking).body).toMatchObject({ status: 409, owner: bob.name });
    expect(await ownersOf(alice)).toEqual([bob.name, bob.name, bob.name]);
  });

  test('has the owner of the lone ask that it grew from, until it ends', async ({
    admin,
    alice,
    fleet,
    onVpn,
  }) => {
    const [a, b] = await hire(admin, fleet, 2);
    const post = keyed(onVpn, 'vpn');
    await alice.triages(await a.reports(post), 'take').expect(200);
    await b.reports(post);
    expect(await blockersOf(alice, { owner: 'me' })).toMatchObject([{ owner: alice.name, unowned: 0 }]);
    expect(await alice.facets()).toMatchObject({ mine: 1, owners: [{ value: alice.name, count: 2 }] });

    for (const agent of [a, b]) await agent.resolves('vpn');
    for (const agent of [a, b]) await agent.reports(post);

    expect(await blockersOf(alice, { owner: 'none' })).toMatchObject([{ owner: null, unowned: 2 }]);
    expect(await blockersOf(alice, { owner: 'me' })).toEqual([]);
  });

  test("one agent's asks with the same words are taken one by one", async ({ agent, alice, fleet }) => {
    const post = ask(`May I delete ${fleet}?`);
    const first = await agent.reports(keyed(post, 'a'));
    await agent.reports(keyed(post, 'b'));

    await alice.triages(first, 'take').expect(200);
    await agent.reports(keyed(post, 'c'));
    expect(await ownersOf(alice)).toEqual([null, null, alice.name]);

    const { undo } = await bulk(alice, { action: 'release', ids: [first.id], undoable: true });
    await agent.reports(keyed(post, 'd'));
    await bulk(alice, { action: 'undo', undo });
    expect(await ownersOf(alice)).toEqual([null, null, null, alice.name]);
  });

  test('leaves an ask unowned where its owner may not respond', async ({
    admin,
    agent,
    alice,
    fleet,
    onVpn,
  }) => {
    const [near, far] = [`${fleet}-near`, `${fleet}-far`];
    const wide = await addPerson(admin, {
      roles: { [fleet]: 'responder', [near]: 'responder', [far]: 'reader' },
    });
    const local = await addPerson(admin, { fleets: [far] });
    const first = await agent.reports(onVpn);
    await wide.triages(first, 'take').expect(200);

    await (await admin.addAgent({ fleet: near })).reports(onVpn);
    const outside = await (await admin.addAgent({ fleet: far })).reports(onVpn);

    expect(await ownersOf(wide)).toEqual([null, wide.name, wide.name]);
    for (const owner of ['me', 'none'])
      expect(await blockersOf(wide, { owner })).toMatchObject([{ cards: 3, owner: wide.name, unowned: 1 }]);
    expectProblem(await wide.post(`/blockers/${first.id}/take`, { fleet: far }), 404);
    expect(await local.facets()).toMatchObject({ owners: [] });

    await local.triages(outside, 'take').expect(200);
    await alice.triages(first, 'take', { take_over: true }).expect(200);
    expect(await ownersOf(wide)).toEqual([local.name, wide.name, alice.name]);
  });

  test('changes hands with its snoozed asks', async ({ admin, alice, bob, fleet, onVpn }) => {
    const cards = await Promise.all((await hire(admin, fleet, 3)).map((agent) => agent.reports(onVpn)));
    await alice.triages(cards[0], 'take').expect(200);
    await alice.triages(cards[0], 'snooze', { until: inAnHour() }).expect(200);

    const { body } = await alice.post(`/blockers/${cards[1].id}/assign`, { to: bob.name }).expect(200);

    expect(body).toMatchObject({ changed: 3, skipped: 0, blocker: { owner: bob.name } });
    expect(await ownersOf(bob, { snoozed: true })).toEqual([bob.name]);
    expect((await alice.post(`/blockers/${cards[1].id}/release`).expect(409)).body.owner).toBe(bob.name);
  });

  test('a merge gives the owner to the rest, and a detached ask goes its own way', async ({
    agent,
    alice,
    fleet,
    onVpn,
  }) => {
    const [taken, other] = [await agent.reports(onVpn), await agent.reports(ask(`Where is ${fleet}?`))];
    await alice.triages(taken, 'take').expect(200);

    const { body: merged } = await alice.post('/blockers/merge', { ids: [other.id, taken.id] }).expect(200);
    await alice.triages(other, 'detach').expect(200);
    await alice.triages(taken, 'release').expect(200);

    expect(merged).toMatchObject({ owner: alice.name, unowned: 0 });
    expect(await idsOf(alice, { owner: 'me' })).toEqual([other.id]);
  });
});

describe('in bulk', () => {
  test("a filter takes what is free, and skips another person's", async ({ agent, alice, bob, fleet }) => {
    const [his, free] = [
      await agent.reports(ask(`One of ${fleet}`)),
      await agent.reports(ask(`More of ${fleet}`)),
    ];
    await agent.reports();
    await bob.triages(his, 'take').expect(200);
    expect(await idsOf(alice, { owner: 'None' })).toEqual([free.id]);

    expect(await bulk(alice, { action: 'take', filter: {} })).toEqual({ changed: 1, skipped: 1 });
    await bulk(alice, { action: 'archive', filter: { owner: bob.record.label } });

    expect(await idsOf(alice, { owner: 'me' })).toEqual([free.id]);
    expect(await idsOf(alice, { archived: true })).toEqual([his.id]);
    expectProblem(await alice.get('/notifications', { owner: 'nobody-at-all' }), 422);
  });

  test('an assignment pings once, and a take not at all', async ({ agent, alice, bob, fleet }) => {
    const ids = [];
    for (const word of ['One', 'More', 'Most'])
      ids.push((await agent.reports(ask(`${word} of ${fleet}`))).id);
    const device = await deviceOf(bob, { min_priority: 'urgent' });

    await bulk(bob, { action: 'take', ids: ids.slice(2) });
    await bulk(alice, { action: 'assign', to: bob.name, ids });

    await expect.poll(device.pushes).toHaveLength(1);
    expect(JSON.stringify(device.pushes())).toMatch(
      new RegExp(`${alice.record.label}.*2 asks|2 asks.*${alice.record.label}`),
    );
  });

  test('undoing a take covers repeats and the asks that joined since', async ({
    admin,
    alice,
    fleet,
    onVpn,
  }) => {
    const [a, b, c] = await hire(admin, fleet, 3);
    const card = await a.reports(onVpn);
    await b.reports(onVpn);
    await c.reports({ group_key: 'activity-at-first' });
    const { undo, items } = await bulk(alice, { action: 'take', ids: [card.id], undoable: true });
    await alice.triages(card, 'read').expect(200);
    for (const agent of [b, c]) await agent.reports(onVpn);
    await c.reports(keyed(onVpn, 'activity-at-first'));

    await bulk(alice, { action: 'undo', undo });

    expect(items).toMatchObject([{ id: card.id, owner: alice.name }]);
    expect(await ownersOf(alice)).toEqual([null, null, null, null]);
    expect(await idsOf(alice, { unread: true })).not.toContain(card.id);
  });

  test('an undo changes no owner but the one that its action set', async ({ agent, alice, bob, onVpn }) => {
    const ids = [(await agent.reports(onVpn)).id];
    const read = await bulk(alice, { action: 'read', ids, undoable: true });
    const took = await bulk(alice, { action: 'take', ids, undoable: true });
    const tookOver = await bulk(bob, { action: 'take', take_over: true, ids, undoable: true });
    const undo = (entries) => bulk(alice, { action: 'undo', undo: entries });

    expect(await undo(read.undo)).toMatchObject({ changed: 1, items: [{ read_at: null, owner: bob.name }] });
    expect(await undo(took.undo)).toMatchObject({ skipped: 1 });
    expect(await undo([{ ...tookOver.undo[0], owner: 'viewer:nobody' }])).toMatchObject({ skipped: 1 });
    expect(await undo(tookOver.undo)).toMatchObject({ items: [{ owner: alice.name }] });
  });
});
