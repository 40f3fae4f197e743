import {
  MAX_AGENTS_PER_FLEET,
  MAX_DESTINATIONS,
  MAX_VIEWERS_PER_FLEET,
  ROLES,
} from '@agent-center/contracts';
import { beforeAll, expect, test } from 'vitest';
import { TO_LOOPBACK } from '../../support/deployments.ts';
import { ownServer } from '../../support/own-server.ts';
import { query } from '../../support/postgres.ts';
import { expectProblem } from '../../support/problem.ts';
import { startReceiver } from '../../support/receiver.ts';
import { callRoute, declaredRoutes } from '../../support/route-calls.ts';
import { type Call, type Row, TABLE } from './table.ts';
import { FLEET, type Things, thingsOf } from './things.ts';

const own = ownServer(TO_LOOPBACK);

/** The roles that someone has `here` in the fleet, in another fleet, and in every fleet. */
interface Holder {
  here?: string;
  elsewhere?: string;
  everywhere?: string;
}
const HOLDERS: Holder[] = [
  ...ROLES.flatMap((role) => [{ here: role }, { elsewhere: role }, { everywhere: role }]),
  { here: 'reader', elsewhere: 'fleet_admin' },
];

let things: Things;
const viewers = new Map();

beforeAll(async () => {
  things = await thingsOf(own.admin);
  for (const holder of HOLDERS) {
    const roles = { [FLEET]: holder.here, other: holder.elsewhere, '*': holder.everywhere };
    viewers.set(holder, await own.admin.addViewer({ roles }));
  }
});

/** `kept out` is a success that neither shows nor changes anything of the fleet's. */
function outcomeFor({ needs, about }: Row, { everywhere, here = everywhere, elsewhere }: Holder) {
  if (needs === 'agent') return 401;
  if (needs === 'admin') return 403;
  const suffices = (role) => ROLES.indexOf(role) >= ROLES.indexOf(needs);
  if (about === 'all') return suffices(everywhere) ? 'allowed' : 403;
  if (suffices(here)) return 'allowed';
  if (!suffices(elsewhere)) return 403;
  if (about === 'own') return 'kept out';
  return about === 'thing' && !here ? 404 : 403;
}

/** Whatever a call could have changed: the newest cards, and the newest entry of the audit log. */
async function stateOfFleet() {
  const [cards, audit] = await Promise.all([
    own.admin.get('/notifications', { fleet: FLEET, limit: 3 }).expect(200),
    own.admin.get('/audit', { limit: 1 }).expect(200),
  ]);
  return [cards.body.items, audit.body.items];
}

function send(route, { params, query, body }: Call, headers = {}) {
  const unknown = Object.fromEntries(Object.keys(route.params ?? {}).map((name) => [name, 'unknown']));
  const call = { params: params ?? unknown, query, headers, body: route.body && JSON.stringify(body ?? {}) };
  return callRoute(own.server.url, route, call);
}

test('the table has a row for every route, and for nothing else', () => {
  expect(Object.keys(TABLE).sort()).toEqual(declaredRoutes.map(({ name }) => name).sort());
});

const isPublic = ({ name }) => TABLE[name]?.needs === 'nothing';

test.for(declaredRoutes.filter(isPublic))(
  '$operation gives a role nothing more than a stranger',
  async ({ route }) => {
    const { status } = await send(route, {});
    for (const everywhere of HOLDERS.filter((holder) => holder.everywhere))
      expect((await send(route, {}, viewers.get(everywhere).headers)).status).toBe(status);
  },
);

test.for(declaredRoutes.filter((each) => !isPublic(each)))(
  '$operation holds each role to its row, inside and outside its fleet',
  async ({ name, route }) => {
    const row: Row = TABLE[name];
    const isAllowed = (holder) => outcomeFor(row, holder) === 'allowed';
    const others = HOLDERS.filter((holder) => !isAllowed(holder));
    const mayChange = route.method !== 'GET' && row.needs !== 'agent';
    // A call is used again until someone may have changed what it is about.
    const shared = row.isPersonal ? undefined : await row.call(things, own.admin);

    const before = mayChange && (await stateOfFleet());
    await Promise.all(
      others.map(async (holder) => {
        const viewer = viewers.get(holder);
        const { status, text } = await send(
          route,
          shared ?? (await row.call(things, viewer)),
          viewer.headers,
        );
        const outcome = status < 300 && !text.includes(FLEET) ? 'kept out' : status;
        expect({ holder, outcome }, text).toEqual({ holder, outcome: outcomeFor(row, holder) });
      }),
    );
    if (mayChange) expect(await stateOfFleet()).toEqual(before);

    for (const [turn, holder] of HOLDERS.filter(isAllowed).entries()) {
      const viewer = viewers.get(holder);
      const call = shared && (turn === 0 || !mayChange) ? shared : await row.call(things, viewer);
      const { status, text } = await send(route, call, viewer.headers);
      const statuses = row.conflicts ? ['409'] : Object.keys(route.responses);
      expect(statuses, `${JSON.stringify(holder)}: ${text}`).toContain(String(status));
    }
  },
);

test("a fleet that is full refuses its admin, and takes no other fleet's room", async () => {
  const lead = await own.admin.addViewer({ roles: { full: 'fleet_admin', roomy: 'fleet_admin' } });
  await query(
    own.site.databaseUrl,
    `INSERT INTO agents (id, name, slug, fleet, version, created_at)
       SELECT gen_random_uuid(), n, n, 'full', 0, now() FROM generate_series(1, ${MAX_AGENTS_PER_FLEET}) n;
     INSERT INTO viewers (id, label, all_fleets, fleets, created_at)
       SELECT gen_random_uuid(), n, false, '{full}', now() FROM generate_series(1, ${MAX_VIEWERS_PER_FLEET}) n;
     INSERT INTO destinations (id, kind, name, url, match, min_priority, fleets, created_at)
       SELECT gen_random_uuid(), 'webhook', n, 'http://127.0.0.1', '{"fleet": "full"}', 'min', '[]', now()
       FROM generate_series(1, ${MAX_DESTINATIONS}) n`,
  );
  const destination = await things.newDestination();
  const addTo = (fleet) =>
    Promise.all([
      lead.post('/agents', { name: 'One more', fleet }),
      lead.post('/viewers', { label: 'One more', fleets: [fleet] }),
      lead.post('/destinations', { ...destination, match: { fleet } }),
    ]);

  for (const reply of await addTo('full'))
    expect(expectProblem(reply, 409).detail).toMatch(/may (have|be) \d+/);
  expect((await addTo('roomy')).map(({ status }) => status)).toEqual([201, 201, 201]);
});

test("a fleet's admin is not shown the counts of a digest of every fleet", async () => {
  const { url } = await startReceiver();
  const hook = { kind: 'webhook', url, match: {}, escalations_only: true };
  const path = `/destinations/${(await own.admin.post('/destinations', hook).expect(201)).body.id}`;
  await own.admin.post(`${path}/digest`).expect(200);
  await own.admin.patch(path, { match: { fleet: 'quiet' } }).expect(200);
  const lead = await own.admin.addViewer({ roles: { quiet: 'fleet_admin' } });
  await lead.post(`${path}/digest`).expect(200);

  expect((await lead.get(`${path}/pings`).expect(200)).body.items).toMatchObject([
    { title: 'Digest: nothing waiting' },
    { title: 'About a fleet that you do not read' },
  ]);
});
