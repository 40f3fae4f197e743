import { afterAll, beforeAll, describe, expect } from 'vitest';
import { Admin, Caller, Reader } from '../support/actors.ts';
import { age, titles } from '../support/cards.ts';
import { PASSWORD, TO_LOOPBACK } from '../support/deployments.ts';
import { CLIENT, signOn, startIdentityProvider } from '../support/identity-provider.ts';
import { ownServer } from '../support/own-server.ts';
import { reservePort } from '../support/ports.ts';
import { query } from '../support/postgres.ts';
import { expectProblem } from '../support/problem.ts';
import { deviceOf } from '../support/receiver.ts';
import { unique } from '../support/scratch.ts';
import { runCommand } from '../support/server.ts';
import { teamOn } from '../support/team.ts';

const port = await reservePort();
const own = ownServer({
  ...CLIENT,
  ...TO_LOOPBACK,
  OIDC_ISSUER: `http://127.0.0.1:${port}`,
  OIDC_READER_GROUPS: 'checkout=payments; auditors=reader:payments; leads=fleet_admin:billing',
});
const test = teamOn(own);

const accounts: Record<string, object> = {};
let provider;
beforeAll(async () => {
  provider = await startIdentityProvider(port, [`${own.server.url}/api/v1/sso/callback`], accounts);
});
afterAll(() => provider?.destroy());

const sql = (text: string, ...values: unknown[]) => query(own.site.databaseUrl, text, values);
const ask = (title: string) => ({ title, group_key: title, category: 'attention' });
const signIn = (body: object) => new Caller(own.site).post('/session', body);
const listed = async (name: string) =>
  (await own.admin.get('/people')).body.items.find((each) => each.name === name);
const signOut = (name: string) => own.admin.post(`/people/${encodeURIComponent(name)}/sign-out`);
const ownerOf = async (card) => (await own.admin.get(`/notifications/${card.id}`)).body.owner;
const assignees = async (reader, fleet?: string) =>
  (await reader.get('/assignees', { fleet }).expect(200)).body.items.map(({ name }) => name);

async function sessionOf(token: string) {
  const { headers } = await signIn({ token }).expect(204);
  return new Reader(own.site, { cookie: headers['set-cookie'][0].split(';')[0] });
}

async function signedOn(account: string, claims: object = {}) {
  accounts[account] = { groups: ['checkout'], ...claims };
  return new Reader(own.site, { cookie: await signOn(own.server.url, account) });
}

async function takenBy(reader, fleet = 'payments') {
  const card = await (await own.admin.addAgent({ fleet })).reports(ask(unique('Refund')));
  await reader.triages(card, 'take').expect(200);
  return card;
}

describe("a viewer token's session", () => {
  test('has its name and follows its role, until the token is replaced', async ({ agent, inbox, fleet }) => {
    const { label, token } = inbox.record;
    const session = await sessionOf(` "Bearer ${token}"\n`);
    const card = await agent.reports();
    expect((await session.get('/me')).body).toMatchObject({
      name: `viewer:${label}`,
      fleets: [fleet],
      via: 'session',
    });
    expectProblem(await session.get('/people'), 403);
    expectProblem(await session.triages(card, 'read').set('origin', 'https://other.example'), 403);
    await session.triages(card, 'read').expect(200);

    await own.admin.patch(`/viewers/${label}`, { role: 'reader' }).expect(200);
    expectProblem(await session.triages(card, 'archive'), 403);

    const stream = await session.stream();
    await own.admin.post(`/viewers/${label}/token`).expect(200);
    await session.get('/me').expect(401);
    await expect.poll(() => stream.ended).toBe(true);
  });

  test("cannot be passed off as the admin's, here or to an older replica", async ({ inbox }) => {
    const { cookie } = (await sessionOf(inbox.record.token)).headers;
    await new Caller(own.site, { cookie: cookie.replace('=viewer.', '=') }).get('/me').expect(401);

    // Version 1.0.0 looks a session up by a hash in hex.
    const stored = await sql('SELECT token_hash FROM sessions WHERE viewer_token_hash IS NOT NULL');
    expect(stored).not.toEqual([]);
    expect(stored.filter(({ token_hash }) => /^[0-9a-f]+$/.test(token_hash))).toEqual([]);
  });

  test("is refused to an agent, and shares the password's limit on guesses", async ({ agent, inbox }) => {
    expectProblem(await signIn({ password: PASSWORD, token: inbox.record.token }), 422);
    expect((await signIn({ token: agent.record.token }).expect(401)).body.detail).toMatch(/agent token/);
    for (const guess of [{ token: 'anv_a' }, { token: '' }, { password: 'b' }, { token: PASSWORD }])
      await signIn(guess).expect(401);

    await signIn({ token: inbox.record.token }).expect(429);
    await sql('DELETE FROM sign_in_failures');
  });
});

test('groups give someone who signs on a different role in each fleet', async () => {
  const lead = await signedOn('lead', { groups: ['auditors', 'leads'] });
  const card = await (await own.admin.addAgent({ fleet: 'payments' })).reports();

  expect((await lead.get('/me')).body.roles).toEqual({ payments: 'reader', billing: 'fleet_admin' });
  expectProblem(await lead.triages(card, 'archive'), 403);
  expectProblem(await lead.post('/agents', { name: 'Refunds', fleet: 'payments' }), 403);
  expect((await lead.post('/agents', { name: 'Invoices' }).expect(201)).body.fleet).toBe('billing');
});

describe('signing a person out', () => {
  test('ends their sessions, streams and devices, and frees their asks, until they sign on again', async () => {
    const name = 'person:leaver@example.test';
    const [laptop, phone, colleague] = [
      await signedOn('leaver'),
      await signedOn('leaver'),
      await signedOn('stays'),
    ];
    await deviceOf(phone, { name: 'Phone' });
    const [card, kept, stream] = [await takenBy(laptop), await takenBy(colleague), await laptop.stream()];
    expect(await listed(name)).toMatchObject({
      status: 'active',
      email: 'leaver@example.test',
      asks: 1,
      sessions: 2,
      devices: ['Phone'],
    });

    const { body } = await signOut('Leaver@Example.test').expect(200);

    expect(body).toEqual({ name, sessions: 2, devices: 1, released: 1, token_revoked: false });
    await phone.get('/me').expect(401);
    await expect.poll(() => stream.ended).toBe(true);
    expect([await ownerOf(card), await ownerOf(kept)]).toEqual([null, 'person:stays@example.test']);
    expect(await listed(name)).toMatchObject({ status: 'signed_out', roles: {}, sessions: 0, devices: [] });
    expect(await assignees(colleague)).not.toContain(name);
    expect((await own.admin.get('/audit')).body.items[0]).toMatchObject({
      action: 'person.sign_out',
      target: name,
    });

    await signedOn('leaver');
    expect(await assignees(colleague)).toContain(name);
  });

  test("from the command revokes a viewer's token", async ({ inbox, fleet }) => {
    const { label, token } = inbox.record;
    await takenBy(await sessionOf(token), fleet);

    const env = { AGENT_CENTER_URL: own.server.url, ADMIN_PASSWORD: PASSWORD };
    const { stdout } = await runCommand(['people', 'sign-out', label], env);

    expect(stdout).toMatch(/ended 1 session, removed 0 devices and released 1 ask.\nTheir token is revoked/);
    await inbox.get('/me').expect(401);
    expect((await runCommand(['people', 'list'], env)).stdout).toMatch(
      new RegExp(`viewer:${label} +revoked`),
    );
  });

  test('needs a name that means one person', async () => {
    await own.admin.addViewer({ label: 'twin' });
    const twin = await signedOn('twin');

    expect((await signOut('twin').expect(409)).body.detail).toMatch(/viewer:twin.*person:twin@example.test/);
    expectProblem(await signOut('nobody'), 404);
    await twin.get('/me').expect(200);
  });

  test('works on the sessions and devices that an older release stored', async () => {
    const [recent, away] = [await signedOn('recent'), await signedOn('away')];
    await deviceOf(away, { name: 'Old phone' });
    await sql(`DELETE FROM people WHERE subject IN ('recent', 'away')`);
    await sql(`UPDATE sessions SET person = person - 'roles' - 'email' WHERE person->>'subject' = 'recent'`);
    await sql(`DELETE FROM sessions WHERE person->>'subject' = 'away'`);
    expect(await listed('person:recent@example.test')).toMatchObject({ roles: { payments: 'responder' } });
    expect(await listed('subject:away')).toMatchObject({ devices: ['Old phone'] });

    expect((await signOut('recent')).body).toMatchObject({ sessions: 1 });
    expect((await signOut('subject:away')).body).toMatchObject({ devices: 1 });

    await recent.get('/me').expect(401);
    expect(await listed('person:recent@example.test')).toMatchObject({ status: 'signed_out' });
  });

  test("who is the admin ends only the password's sessions", async ({ inbox }) => {
    const others = [await sessionOf(inbox.record.token), await signedOn('bystander')];

    await signOut('admin').expect(200);

    await own.admin.get('/me').expect(401);
    own.admin = await Admin.signIn(own.site);
    for (const other of others) await other.get('/me').expect(200);
  });
});

test('those who can be given an ask are the responders of its fleet, and no others are named', async ({
  inbox,
  fleet,
}) => {
  const auditor = await own.admin.addViewer({ fleets: [fleet], role: 'reader' });
  const stranger = await own.admin.addViewer({ fleets: ['elsewhere'] });

  const names = await assignees(inbox, fleet);

  expect(names).toEqual(expect.arrayContaining(['admin', `viewer:${inbox.record.label}`]));
  for (const { record } of [auditor, stranger])
    expect(await assignees(inbox)).not.toContain(`viewer:${record.label}`);
  expect(await assignees(inbox, 'elsewhere')).toEqual([]);
});

test("an owner's asks are released wherever they stop being a responder", async ({ fleet }) => {
  const viewer = await own.admin.addViewer({ fleets: [fleet, 'payments'] });
  const [lost, kept] = [await takenBy(viewer, fleet), await takenBy(viewer)];
  const [demoted, absent] = [await signedOn('demoted'), await signedOn('absent')];
  const others = [await takenBy(demoted), await takenBy(absent)];
  await sql(`DELETE FROM sessions WHERE person->>'subject' = 'absent'`);
  await sql(`UPDATE people SET signed_on_at = signed_on_at - interval '31 days' WHERE subject = 'absent'`);

  await own.admin.patch(`/viewers/${viewer.record.label}`, { fleets: ['payments'] }).expect(200);
  await signedOn('demoted', { groups: ['auditors'] });

  await expect.poll(() => Promise.all([lost, ...others].map(ownerOf))).toEqual([null, null, null]);
  expect(await ownerOf(kept)).toBe(`viewer:${viewer.record.label}`);
  await demoted.get('/me').expect(401);
  expect(await listed('person:absent@example.test')).toMatchObject({ status: 'lapsed' });
});

test('`new` marks only the cards that it printed, for every browser of that person', async ({
  agent,
  inbox,
  env,
}) => {
  for (const title of ['Oldest', 'Older', 'Newer']) await agent.reports(ask(title));
  await agent.reports({ title: 'Filtered out' });

  const { stdout } = await runCommand(['new', '--asks', '--limit', '2', '--json'], env);

  expect(titles(JSON.parse(stdout))).toEqual(['Newer', 'Older']);
  const browser = await sessionOf(inbox.record.token);
  expect(titles((await browser.get('/new')).body.items)).toEqual(['Filtered out', 'Oldest']);
});

test('pruning forgets what was seen of a pruned card, and a person who has long been away', async ({
  agent,
  inbox,
}) => {
  const [old, recent] = [await agent.reports(ask('Old')), await agent.reports(ask('Recent'))];
  await age(own.site.databaseUrl, old, 400);
  await inbox.post('/seen', { cards: [old, recent] }).expect(204);
  await signedOn('gone');
  await sql(`DELETE FROM sessions WHERE person->>'subject' = 'gone'`);
  await sql(`UPDATE people SET signed_on_at = signed_on_at - interval '91 days' WHERE subject = 'gone'`);

  await own.admin.post('/prune').expect(200);

  const marks = await sql('SELECT card_id FROM seen_cards WHERE reader = $1', `viewer:${inbox.record.label}`);
  expect(marks).toEqual([{ card_id: recent.id }]);
  expect(await listed('person:gone@example.test')).toBeUndefined();
});
