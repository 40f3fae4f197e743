import assert from 'node:assert/strict';
import { Client } from '../packages/client/src/index.ts';
import { Admin } from '../test/support/actors.ts';
import type { Site } from '../test/support/deployments.ts';
import { eventually } from '../test/support/eventually.ts';
import { query } from '../test/support/postgres.ts';
import { unique } from '../test/support/scratch.ts';
import { type Load, type LoadResult, runLoad } from './load/wrk.ts';

export interface Options {
  seconds: number;
  rounds: number;
  cards: number;
  /** How many asks are open in the larger feed of the blockers measure. */
  asks: number;
  /** How many runs the larger history of the run-reads measure has. */
  runs: number;
  /** The fairness measure runs only the floods whose names have this text. */
  flood: string;
}

/** Registers a cleanup that runs when a benchmark ends, even if it fails. */
export type Defer = (cleanup: () => unknown) => void;

/**
 * The rate limiter still counts every post but refuses none, and every post is answered only after its
 * commit.
 */
export const SETTINGS = {
  RATE_LIMIT_PER_MINUTE: '100000000',
  SIGNAL_RATE_LIMIT_PER_MINUTE: '100000000',
  INGEST_WAIT_MS: '60000',
};

/** A deployment under test. */
export class Feed {
  readonly #client: Client;

  private constructor(
    readonly site: Site,
    readonly admin: Admin,
  ) {
    this.#client = new Client({ url: site.apis[0], headers: admin.headers, timeoutMs: 3_600_000 });
  }

  static async on(site: Site): Promise<Feed> {
    return new Feed(site, await Admin.signIn(site));
  }

  /** Adds agents to one fleet, or else across ten, and returns their tokens. */
  async addAgents(count: number, fleet?: string): Promise<string[]> {
    const prefix = unique('load');
    const tokens: string[] = [];
    let next = 0;
    const add = async (): Promise<void> => {
      for (let index; (index = next++) < count;) {
        const body = { name: `${prefix}-${index}`, fleet: fleet ?? `load-${index % 10}` };
        tokens.push((await this.#client.call('POST /api/v1/agents', { body })).body.token);
      }
    };
    await Promise.all([add(), add(), add(), add()]);
    return tokens;
  }

  /** Runs a load, then checks that the feed counted every acknowledged post and no more than were sent. */
  load(load: Omit<Load, 'url'>): Promise<LoadResult> {
    return this.checked(() => runLoad({ ...load, url: this.site.ingests[0] }));
  }

  /** The same check, for a load that does not come from wrk. */
  async checked<Result extends Pick<LoadResult, 'acknowledged' | 'sent'>>(
    run: () => Promise<Result>,
  ): Promise<Result> {
    const before = await this.#counted();
    const result = await run();
    await eventually(async () => assert.equal((await this.#client.call('GET /api/v1/queue')).body.jobs, 0));
    const counted = (await this.#counted()) - before;
    assert.ok(
      result.acknowledged <= counted && counted <= result.sent,
      `Counted ${counted} of ${JSON.stringify(result)}`,
    );
    return result;
  }

  async #counted(): Promise<number> {
    const fleets = Array.from({ length: 10 }, (_, index) => `load-${index}`);
    const [{ counted }] = await query(
      this.site.databaseUrl,
      'SELECT sum(occurrences) AS counted FROM cards WHERE fleet = ANY($1)',
      [fleets],
    );
    return Number(counted);
  }
}
