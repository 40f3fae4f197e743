import assert from 'node:assert/strict';
import { openDatabase, updateBlocks } from '../../packages/store/src/index.ts';
import type { Reader } from '../../test/support/actors.ts';
import { type Cluster, startCluster } from '../../test/support/deployments.ts';
import { query } from '../../test/support/postgres.ts';
import { type Defer, Feed, type Options, SETTINGS } from '../feed.ts';
import { writeHistory } from '../history.ts';
import { compareReads, timeRead } from '../reads.ts';
import { SIDES, writeSkewedHistory } from '../skewed-history.ts';
import { withTarget, median, printTable, progress, formatInteger } from '../report.ts';

export const SMALL = 10_000;
/** The cards are older than the default retention, so that the pruning benchmark can reuse them. */
const DAYS_OLD = 100;

export interface History {
  cards: number;
  cluster: Cluster;
  feed: Feed;
  /** A viewer of two fleets, one of which has very few cards. */
  viewer: Reader;
}

const page = (query: string) => (): string => `/notifications?${query}`;

const READS: Record<string, (history: History) => string> = {
  'First page': page(''),
  'Priority order': page('order=priority'),
  category: page('category=attention'),
  unread: page('unread=true'),
  archived: page('archived=true'),
  snoozed: page('snoozed=true'),
  'archived, in its own order': page('archived=true&order=archived'),
  'snoozed, in its own order': page('snoozed=true&order=waking'),
  priority: page('priority=high'),
  'priority, rare': page('priority=urgent'),
  agent: page('agent=agent-7'),
  'agent, rare': page('agent=agent-0'),
  fleet: page('fleet=fleet-3'),
  'fleet, rare': page('fleet=rare'),
  type: page('type=type.3'),
  'type, rare': page('type=rare'),
  source_app: page('source_app=app-3'),
  'source_app, rare': page('source_app=rare'),
  tag: page('tag=tag-3'),
  'tag, rare': page('tag=rare'),
  'owner, me': page('owner=me'),
  'owner, rare': page('owner=viewer:rare'),
  'owner, archived': page('owner=me&archived=true'),
  'owner, none': page('owner=none'),
  'owner, none, rare among the archived': page('owner=none&archived=true'),
  'Search, 60 matches': page('q=zeppelin'),
  'Search, no match': page('q=quokka'),
  'Search that every card matches': page('q=finished'),
  Facets: () => '/notifications/facets',
  'Detail of a card with that many occurrences': ({ cards }) => `/notifications/${cards}`,
};

const [LEFT, RIGHT] = [0, 1];
type FilterName = keyof typeof SIDES;
const FILTERS = Object.keys(SIDES) as FilterName[];
const on = (side: number, name: FilterName): string => `${name}=${SIDES[name][side]}`;

/** An agent is in one fleet, so that pair is on all of the agent's cards or on none. */
function pairReads(first: FilterName, second: FilterName): [string, string][] {
  const reads = {
    'often together': `${on(LEFT, first)}&${on(LEFT, second)}`,
    'never together': `${on(RIGHT, first)}&${on(LEFT, second)}`,
    ...(second !== 'agent' && { 'rarely together': `${on(LEFT, first)}&${on(RIGHT, second)}` }),
    'common and rare': `${on(LEFT, first)}&${second}=${second === 'agent' ? 'agent-0' : 'rare'}`,
  };
  return Object.entries(reads).map(([name, filters]) => [`${first} and ${second}, ${name}`, filters]);
}

/** Each is a name and a query, for the skewed history. */
const HARD_READS: [string, string][] = [
  ...FILTERS.flatMap((first, index) =>
    FILTERS.slice(index + 1).flatMap((second) => pairReads(first, second)),
  ),
  ['Two filters, together only in the oldest tenth', 'agent=agent-1&tag=moved'],
  ['Two filters, often together, priority order', 'type=left&source_app=left&order=priority'],
  ['Two filters, rarely together, priority order', 'type=left&source_app=right&order=priority'],
  ['One filter, by when archived', 'type=left&archived=true&order=archived'],
  [
    'Two filters, rarely together, by when archived',
    'type=left&source_app=right&archived=true&order=archived',
  ],
  ...FILTERS.flatMap((name): [string, string][] => [
    [`owner and ${name}, often together`, `owner=viewer:left&archived=true&${on(LEFT, name)}`],
    [`owner and ${name}, never together`, `owner=viewer:left&archived=true&${on(RIGHT, name)}`],
    [`No owner and ${name}`, `owner=none&${on(LEFT, name)}`],
  ]),
  ['No owner, priority order', 'owner=none&order=priority'],
  ['owner, by when archived', 'owner=viewer:left&archived=true&order=archived'],
  ['Four filters, rarely together', 'agent=agent-1&type=left&source_app=right&tag=right'],
  ['Search that all activity and no ask matches', 'q=routine'],
  ['Search that all but the newest 2,000 cards match', 'q=yesterday'],
  ['Search that only the oldest 60% match', 'q=legacy'],
  ['Search that every card matches, and two filters never together', 'q=finished&type=right&source_app=left'],
];

/** For a reader of the left side's fleet and the rare one. */
const GRANTED_READS: [string, string][] = [
  ...FILTERS.slice(1).flatMap((name): [string, string][] => [
    [`${name}, common in the grant`, on(LEFT, name)],
    [`${name}, common only outside the grant`, on(RIGHT, name)],
  ]),
  ['owner, common only outside the grant', 'owner=viewer:right&archived=true'],
  ['No owner, under a grant', 'owner=none'],
  ['Search that every card matches, under a grant', 'q=finished'],
];

/** Does the worker's job without its pauses. */
async function writeBlocks(url: string): Promise<void> {
  const db = openDatabase(url, 2);
  for (const state = {}; await updateBlocks(db, state););
  await db.$disconnect();
  await query(url, 'VACUUM ANALYZE card_blocks, card_bitmaps');
}

export async function startHistory(
  cards: number,
  write: typeof writeHistory,
  fleets: string[],
  defer: Defer,
): Promise<History> {
  progress(`writing ${formatInteger(cards)} cards`);
  const cluster = await startCluster({ settings: SETTINGS, replicas: 1, gateway: false });
  defer(cluster.destroy);
  // Stop the worker, or its rollups of this history would compete with the reads that are timed.
  await cluster.workers[0].stop();
  await write(cluster.site.databaseUrl, cards, DAYS_OLD);
  await writeBlocks(cluster.site.databaseUrl);
  const feed = await Feed.on(cluster.site);
  return { cards, cluster, feed, viewer: await feed.admin.addViewer({ fleets }) };
}

export type Read = [name: string, time: (history: History) => Promise<number>];

export async function printReads(title: string, histories: History[], reads: Read[]): Promise<void> {
  const rows: string[][] = [];
  for (const [name, time] of reads) rows.push(await compareReads(name, histories, time, 2));
  printTable(
    title,
    ['Read', ...histories.map(({ cards }) => `${formatInteger(cards)} cards`), 'Ratio', 'Target'],
    rows,
  );
}

function measureReads(histories: History[]): Promise<void> {
  return printReads('Reading, median ms', histories, [
    ...Object.entries(READS).map(([name, path]): Read => [
      name,
      (history) => timeRead(history.feed.admin, path(history)),
    ]),
    ...['First page', 'Facets'].map((name): Read => [
      `${name}, for a reader of two fleets`,
      (history) => timeRead(history.viewer, READS[name](history)),
    ]),
  ]);
}

async function measureHardReads(sizes: number[], defer: Defer): Promise<void> {
  const histories: History[] = [];
  for (const cards of sizes)
    histories.push(await startHistory(cards, writeSkewedHistory, [SIDES.fleet[LEFT], 'rare'], defer));
  await printReads('Reading a skewed history, median ms', histories, [
    ...HARD_READS.map(([name, filters]): Read => [name, ({ feed }) => timeRead(feed.admin, page(filters)())]),
    ...GRANTED_READS.map(([name, filters]): Read => [
      name,
      ({ viewer }) => timeRead(viewer, page(filters)()),
    ]),
  ]);
  for (const { cluster } of histories) await Promise.all(cluster.servers.map((server) => server.stop()));
}

export async function measurePruning({ cards, seconds, rounds }: Options, defer: Defer): Promise<void> {
  const { cluster, feed } = await startHistory(cards, writeHistory, ['rare'], defer);
  progress('pruning while posting');
  await cluster.workers[0].start();
  const tokens = await feed.addAgents(20);
  await feed.load({ shape: 'batches', tokens, seconds: 8, connections: 8 });
  const post = async (): Promise<number> => (await feed.load({ shape: 'repeats', tokens, seconds })).rate;
  await post();
  const before: number[] = [];
  for (let round = 0; round < rounds; round++) before.push(await post());

  const started = performance.now();
  let took = 0;

  const pruning = Promise.resolve(feed.admin.post('/prune').expect(200)).finally(
    () => (took = performance.now() - started),
  );
  const during: number[] = [];
  while (!took) during.push(await post());
  assert.equal((await pruning).body.deleted, cards);

  // Drop the last run, because the pruning ended partway through it.
  if (during.length > 1) during.pop();
  const row = (name: string, rate: number): string[] => [
    name,
    formatInteger(rate),
    ...withTarget(rate / median(before), 'at least', 0.5),
  ];
  printTable(
    `Pruning ${formatInteger(cards)} cards, which took ${formatInteger(took / 1000)} s under full load`,
    ['Posting', 'Posts/s', 'Ratio', 'Target'],
    [
      ['Before', formatInteger(median(before))],
      row('Meanwhile, median run', median(during)),
      row('Meanwhile, worst run', Math.min(...during)),
    ],
  );
}

export async function measureHistory(options: Options, defer: Defer): Promise<void> {
  await measureHardReads([SMALL, options.cards], defer);
  const start = (cards: number): Promise<History> =>
    startHistory(cards, writeHistory, ['fleet-3', 'rare'], defer);
  await measureReads([await start(SMALL), await start(options.cards)]);
}
