import { countCards, openDatabase } from '../../packages/store/src/index.ts';
import { aggregate } from '../../services/worker/src/rollups/aggregate.ts';
import { startCluster } from '../../test/support/deployments.ts';
import { query } from '../../test/support/postgres.ts';
import { type Defer, Feed, type Options, SETTINGS } from '../feed.ts';
import { writeHistory } from '../history.ts';
import { timeRead } from '../reads.ts';
import { formatInteger, median, printTable, progress, withTarget } from '../report.ts';

const SAMPLES = 7;

/** The history has a card for each second, so a million of them span twelve days. */
const PERIODS = {
  'The last hour': 'since=1h',
  'The last 24 hours': '',
  'A weekend, two days ago': 'since=110h&until=48h',
  'Every card': 'since=14d',
  'Every card, in one fleet of ten': 'since=14d&fleet=fleet-3',
};

/** Does the worker's job without its pauses. */
async function writeRollups(url: string): Promise<void> {
  const db = openDatabase(url, 1);
  while (await countCards(db, (cards, horizon) => aggregate(cards, horizon, Date.now())));
  await db.$disconnect();
  await query(url, 'VACUUM ANALYZE');
}

export async function measureDigest({ cards, seconds, rounds }: Options, defer: Defer): Promise<void> {
  progress(`writing ${formatInteger(cards)} cards, and their rollups`);
  const cluster = await startCluster({ settings: SETTINGS, replicas: 1, gateway: false });
  defer(cluster.destroy);
  await cluster.workers[0].stop();
  await writeHistory(cluster.site.databaseUrl, cards, 0);
  await writeRollups(cluster.site.databaseUrl);
  const feed = await Feed.on(cluster.site);

  const rows: string[][] = [];
  for (const [name, period] of Object.entries(PERIODS)) {
    const times: number[] = [];
    while (times.length < SAMPLES) times.push(await timeRead(feed.admin, `/digest?${period}`));
    rows.push([name, ...withTarget(median(times), 'at most', 1000, ' ms')]);
  }
  printTable(`A digest of ${formatInteger(cards)} cards`, ['Period', 'Median', 'Target'], rows);

  progress('posting, with and without a reader of digests');
  await cluster.workers[0].start();
  const tokens = await feed.addAgents(20);
  const post = async (): Promise<number> => (await feed.load({ shape: 'repeats', tokens, seconds })).rate;
  await post();
  const [alone, beside]: number[][] = [[], []];
  for (let round = 0; round < rounds; round++) {
    alone.push(await post());
    const reads: Promise<number>[] = [];
    const reader = setInterval(() => reads.push(timeRead(feed.admin, '/digest')), 1000);
    beside.push(await post().finally(() => clearInterval(reader)));
    await Promise.all(reads);
  }
  printTable(
    'Posting beside digests',
    ['Posting', 'Posts/s', 'Ratio', 'Target'],
    [
      ['Alone', formatInteger(median(alone))],
      [
        'With a digest of 24 hours every second',
        formatInteger(median(beside)),
        ...withTarget(median(beside) / median(alone), 'at least', 0.85),
      ],
    ],
  );
}
