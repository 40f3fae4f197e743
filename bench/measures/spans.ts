import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { startCluster } from '../../test/support/deployments.ts';
import { query } from '../../test/support/postgres.ts';
import { ENCODINGS, TRACES } from '../../test/support/spans.ts';
import { type Defer, Feed, type Options, SETTINGS } from '../feed.ts';
import { send } from '../load/send.ts';
import { batchMaker, SPANS_IN_TRACE, TOKENS_IN_TRACE, TRACES_IN_BATCH } from '../load/traces.ts';
import { formatInteger, median, printTable, progress, withTarget } from '../report.ts';

const EXPORTERS = 8;
const ASK_EVERY_MS = 200;
const ASK_TARGET_MS = 500;

interface Flood {
  name: string;
  /** Sends one exporter's next requests, and returns how many traces they completed. */
  next: (token: string) => Promise<number>;
  target?: number;
}

function floodsOn(url: string): Flood[] {
  const ofTraces = (encoding: keyof typeof ENCODINGS): Flood['next'] => {
    const makeBatches = batchMaker(encoding);
    const headers = { 'content-type': ENCODINGS[encoding].type };
    return async (token) => {
      for (const body of makeBatches()) await send(url, { path: TRACES, token, body, headers });
      return 2 * TRACES_IN_BATCH;
    };
  };
  const empty = `{"attributes":[${'{},'.repeat(20_000)}{}]}`;
  const body = gzipSync(`{"resourceSpans":[{"scopeSpans":[{"spans":[${Array(400).fill(empty).join()}]}]}]}`);
  const headers = { 'content-type': ENCODINGS.json.type, 'content-encoding': 'gzip' };
  return [
    { name: 'Nothing', next: () => sleep(ASK_EVERY_MS, 0) },
    { name: 'Protobuf', next: ofTraces('protobuf'), target: 10_000 },
    { name: 'JSON', next: ofTraces('json'), target: 10_000 },
    {
      name: '24 MB of empty attributes',
      next: (token) => send(url, { path: TRACES, token, body, headers }).then(() => 0),
    },
  ];
}

/** Measures how many spans one fleet gets applied in a second, and how long a quiet fleet's asks take meanwhile. */
export async function measureSpans({ seconds, rounds }: Options, defer: Defer): Promise<void> {
  const cluster = await startCluster({ settings: SETTINGS, replicas: 1, gateway: false });
  defer(cluster.destroy);
  const feed = await Feed.on(cluster.site);
  const tokens = await feed.addAgents(EXPORTERS, 'tracing');
  const quiet = await feed.admin.addAgent({ fleet: 'quiet' });

  async function appliedRuns(): Promise<number> {
    const whole = 'SELECT count(*)::int FROM runs WHERE input_tokens = $1';
    return (await query(cluster.site.databaseUrl, whole, [TOKENS_IN_TRACE]))[0].count;
  }

  /** Each reply comes after its commit, so the time covers applying every span. */
  async function round({ next }: Flood, asks: number[]): Promise<number> {
    const before = await appliedRuns();
    const started = performance.now();
    let traces = 0;
    let took = 0;
    const exporters = tokens.map(async (token) => {
      while (performance.now() - started < seconds * 1000)
        await next(token).then((count) => (traces += count));
    });
    const flooding = Promise.all(exporters).finally(() => (took = performance.now() - started));
    const asking = async (): Promise<void> => {
      while (!took) {
        const asked = performance.now();
        await quiet.posts({ category: 'attention', group_key: crypto.randomUUID() }).expect(201);
        asks.push(performance.now() - asked);
        await sleep(ASK_EVERY_MS);
      }
    };
    await Promise.all([flooding, asking()]);
    assert.equal((await appliedRuns()) - before, traces, 'Every trace makes a run that has all its tokens');
    return (traces * SPANS_IN_TRACE) / (took / 1000);
  }

  const rows: string[][] = [];
  for (const flood of floodsOn(cluster.site.ingests[0])) {
    progress(flood.name);
    const [rates, asks]: number[][] = [[], []];
    for (let done = 0; done < rounds; done++) rates.push(await round(flood, asks));
    rows.push([
      flood.name,
      ...(flood.target ? withTarget(median(rates), 'at least', flood.target, '') : ['', '']),
      formatInteger(median(asks)),
      ...withTarget(Math.max(...asks), 'at most', ASK_TARGET_MS, ' ms'),
    ]);
  }
  printTable(
    `Spans from ${EXPORTERS} exporters of one fleet, ${SPANS_IN_TRACE} to a run`,
    ['Flood', 'Spans/s', 'Target', "A quiet fleet's ask, median ms", 'Slowest', 'Target'],
    rows,
  );
}
