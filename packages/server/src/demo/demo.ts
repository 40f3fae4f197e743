import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createApp, createLog, HttpServer, type Log, readSettings } from '@agent-center/runtime';
import { localUrl } from '@agent-center/runtime/local-url';
import { type MessageQueue, postgresTransport } from '@agent-center/runtime/queue';
import { type Database, openDatabase } from '@agent-center/store';
import { Registry } from 'prom-client';
import { startEmbeddedPostgres } from '../embedded-postgres/embedded.ts';
import { startServices } from '../serve/services.ts';
import { Lifecycle } from '../serve/lifecycle.ts';
import { BLOCKED_ASKS, continueBlocker } from './blocker.ts';
import { DemoClients } from './clients.ts';
import { manageFleetByConfig } from './config.ts';
import { addEscalation, RECEIVER_HOST } from './escalation.ts';
import { declareFleets } from './fleets.ts';
import { NEWS } from './news.ts';
import { addPastResponses } from './past-responses.ts';
import { SeededRandom } from './random.ts';
import { generateHistory, enqueueHistory } from './history.ts';
import { generateOpenAsks, postContinuously, triageSampleCards } from './live.ts';
import { withItsRun } from './runs/asking.ts';
import { addPastLosses } from './runs/past-losses.ts';
import { generateRuns } from './runs/runs.ts';
import { shareOutAsks } from './team.ts';

export interface DemoOptions {
  port: string;
}

/** Starts a server that ignores most settings, since one could name the user's own database. */
async function startScratchServer(
  port: string,
  log: Log,
  lifecycle: Lifecycle,
): Promise<{ url: string; queue: MessageQueue; db: Database }> {
  const listening = readSettings({
    PORT: port,
    EMBEDDED_POSTGRES: process.env.EMBEDDED_POSTGRES,
    RATE_LIMIT_PER_MINUTE: '0',
    INGEST_WAIT_MS: '25000',
    ALLOW_PRIVATE_DESTINATIONS: RECEIVER_HOST,
  });
  const httpServer = new HttpServer(listening);
  const url = localUrl(listening.HOST, await httpServer.listen());

  const home = await mkdtemp(join(tmpdir(), 'agent-center-demo-'));
  lifecycle.defer(() => rm(home, { recursive: true, force: true, maxRetries: 5 }));
  const postgres = await startEmbeddedPostgres({ ...listening, AGENT_CENTER_HOME: home }, log);
  lifecycle.defer(postgres.stop);

  const settings = { ...listening, AGENT_CENTER_HOME: home, DATABASE_URL: postgres.url };
  const runtime = { settings, log, metrics: new Registry() };
  const { services, mapError } = await startServices({ runtime, only: undefined, ownUrl: url, lifecycle });
  httpServer.open(createApp(runtime, services, mapError));
  lifecycle.defer(() => {
    for (const { endStreams } of services) endStreams?.();
    return httpServer.close();
  });

  const transport = postgresTransport(postgres.url, log);
  lifecycle.defer(transport.close);
  const db = openDatabase(postgres.url, 2);
  lifecycle.defer(() => db.$disconnect());
  return { url, queue: transport.messageQueue('posts'), db };
}

export async function demo({ port }: DemoOptions): Promise<never> {
  const log = createLog('warn', 'demo');
  const lifecycle = new Lifecycle(log);
  try {
    console.log('Inventing a month in the life of Example Co…');
    const { url, queue, db } = await startScratchServer(port, log, lifecycle);
    const [clients, random] = [await DemoClients.create(url, lifecycle.signal), new SeededRandom(2031)];
    const openAsks = generateOpenAsks(random).map(withItsRun);
    const runs = generateRuns(openAsks);
    await enqueueHistory(clients, queue, [
      ...generateHistory(random),
      ...openAsks,
      ...BLOCKED_ASKS,
      ...NEWS,
      ...runs.history,
    ]);
    await triageSampleCards(clients, openAsks, random);
    await addPastResponses(db, random);
    await addPastLosses(db);
    await shareOutAsks(clients);
    await continueBlocker(clients);
    await declareFleets(clients);
    await manageFleetByConfig(clients);
    await addEscalation(clients, lifecycle);
    console.log(`The demo is ready at ${url}`);
    console.log('Every agent and post in it is invented. Ctrl-C ends it and deletes its data.');
    await Promise.all([
      postContinuously(clients, random, lifecycle.signal),
      runs.play(clients, lifecycle.signal),
    ]);
  } catch (error) {
    if (!lifecycle.signal.aborted) throw error;
  } finally {
    await lifecycle.cleanUp();
  }
  process.exit(0);
}
