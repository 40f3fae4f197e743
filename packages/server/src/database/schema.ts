import { setTimeout as sleep } from 'node:timers/promises';
import { type Log, occasionalWarning } from '@agent-center/runtime';
import { MIGRATIONS_FOLDER } from '@agent-center/runtime/installation';
import { migrate, pendingMigrations } from '@agent-center/store';
import { type FeedLocation, locateFeed } from './locate.ts';
import { asUserError, isFinal } from './refusals.ts';

const RETRY_MS = 500;

export interface SchemaOptions {
  /** Whether this process migrates, or waits for another to. */
  migrates: boolean;
  /** Whether to wait for a Postgres that is not up yet, as replicas that start in any order must. */
  waitsForPostgres: boolean;
  log: Log;
  signal: AbortSignal;
}

/** Returns nothing if the feed's tables are missing, or behind this release. */
export async function findMigratedFeed(
  url: string,
  { acceptsReadOnly = false } = {},
): Promise<FeedLocation | undefined> {
  const feed = await locateFeed(url, { creates: false, acceptsReadOnly });
  return feed && (await pendingMigrations(feed.url, MIGRATIONS_FOLDER)).length === 0 ? feed : undefined;
}

async function migrateFeed(url: string, { log, signal }: SchemaOptions): Promise<FeedLocation> {
  const feed = await locateFeed(url, { creates: true });
  const onIndexBuild = (index: string): void => log.info({ index }, 'Waiting for an index to be built');
  for (const migration of await migrate(feed.url, MIGRATIONS_FOLDER, {
    schema: feed.schema,
    signal,
    onIndexBuild,
  }))
    log.debug({ migration }, 'Migrated');
  return feed;
}

export async function awaitSchema(url: string, options: SchemaOptions): Promise<FeedLocation> {
  const { migrates, waitsForPostgres, log, signal } = options;
  const warn = occasionalWarning(log, 'Waiting for the database');
  for (;;) {
    try {
      const feed = await (migrates
        ? migrateFeed(url, options)
        : findMigratedFeed(url, { acceptsReadOnly: true }));
      if (feed) {
        for (const warning of feed.warnings) log.warn(warning);
        return feed;
      }
      warn('The API or a worker has not migrated it yet.');
    } catch (error) {
      signal.throwIfAborted();
      if (!waitsForPostgres || isFinal(error)) throw asUserError(error);
      warn(error);
    }
    await sleep(RETRY_MS, undefined, { signal });
  }
}
