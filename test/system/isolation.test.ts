import { beforeAll, expect, test } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { ownServer } from '../support/own-server.ts';
import { callRoute, declaredRoutes, exampleCall } from '../support/route-calls.ts';

const own = ownServer();
/** In every word of the other fleet's. */
const MARK = 'zebra';
const ASK = { category: 'attention', priority: 'urgent' };

let reader, stream, theirs, before;

const FIGURES = [
  '/notifications/facets',
  '/fleets',
  '/blockers',
  '/digest',
  '/runs',
  '/runs/counts',
  '/plots/volume',
  '/plots/waits',
  '/plots/takes',
  '/plots/escalations',
  '/plots/noisiest',
];
/** A plot's buckets move on by themselves, so two replies are compared without their times. */
const timeless = (text) => text.replace(/\d{4}-[\d:T.-]+Z/g, '');
const wordsOf = ({ text }) => timeless(text).match(/\w+/g).sort();
const figures = () => Promise.all(FIGURES.map(async (path) => wordsOf(await reader.get(path).expect(200))));
const plotted = (as, agents) =>
  eventually(async () => expect((await as.get('/plots/noisiest')).body.agents).toHaveLength(agents));

beforeAll(async () => {
  const { admin } = own;
  const ours = await admin.addAgent({ fleet: 'ours' });
  reader = await admin.addViewer({ fleets: ['ours'], role: 'fleet_admin' });
  await ours.reports({ ...ASK, group_key: 'shared', run_id: 'shared' });
  await plotted(reader, 1);
  [stream, before] = [await reader.stream(), await figures()];

  const words = { title: MARK, body: MARK, type: MARK, source_app: MARK, tags: [MARK], run_id: MARK };
  const cards = [];
  for (const name of [`${MARK} one`, `${MARK} two`]) {
    const agent = await admin.addAgent({ name, fleet: MARK, emit: '*' });
    cards.push(await agent.reports({ ...ASK, ...words, group_key: 'shared' }));
    await agent.reports({ ...ASK, ...words, group_key: MARK });
    await agent.resolves(MARK).expect(200);
  }
  const rules = [];
  for (const match of [
    { fleet: MARK, tag: 'none' },
    { agent: `${MARK}-one`, tag: 'none' },
  ])
    rules.push((await admin.post('/rules', { match, action: 'mute' }).expect(201)).body);
  theirs = {
    ids: [...cards, ...rules].map(({ id }) => id),
    runs: cards.map(({ run }) => run),
    cards: await admin.cards({ fleet: MARK }),
  };
  await plotted(admin, 3);
  return () => stream.close();
});

test("another fleet's doings move no count, no plot and no stream", async () => {
  expect(await figures()).toEqual(before);
  expect(stream.events.map(({ event }) => event)).toEqual(['counts', 'states']);
});

// Every other route refuses it outright, as the tests of access show.
const open = declaredRoutes.filter(({ route }) =>
  ['public', 'anyone', 'reader', 'responder', 'fleet-admin'].includes(route.access),
);

test.for(open)('$operation tells a reader nothing of another fleet', async ({ name, route }) => {
  const example = await exampleCall(own.admin, 'ours', name, route);
  const call = (change) =>
    callRoute(own.server.url, route, { ...example, headers: reader.headers, ...change });
  const told = ({ status, body }) => timeless(JSON.stringify([status, body.instance ? body.detail : body]));
  const aimedAt = (value) => ({
    params: Object.fromEntries(Object.keys(example.params).map((param) => [param, value])),
  });

  // A digest repeats the fleet that it was asked for, also in its links.
  const toldWith = async (filter, value) =>
    told(await call({ query: { [filter]: value } })).replaceAll(value, 'it');

  for (const query of [{}, { archived: 'true' }]) expect((await call({ query })).text).not.toContain(MARK);
  if (route.method === 'GET' && route.access !== 'public')
    for (const filter of ['fleet', 'q', 'tag', 'type', 'run_id'].filter((each) => route.query?.[each]))
      expect(await toldWith(filter, MARK)).toBe(await toldWith(filter, 'unknown'));
  // A refusal may quote the name that it was sent.
  const toldOf = async (value) => told(await call(aimedAt(value))).replace(`\\"${value}\\"`, 'it');
  if (route.params)
    for (const value of new Set([...theirs.ids, ...theirs.runs, `${MARK}-one`]))
      expect(await toldOf(value)).toBe(await toldOf('999999'));
});

test('and none of that changed the other fleet', async () => {
  await reader.post('/notifications/bulk', { action: 'archive', ids: theirs.ids }).expect(200);
  await reader.post('/notifications/bulk', { action: 'archive', filter: {} }).expect(200);
  expect(await own.admin.cards({ fleet: MARK })).toEqual(theirs.cards);
  expect(JSON.stringify(stream.events)).not.toContain(MARK);
});
