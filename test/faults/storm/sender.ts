import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent } from '../../support/actors.ts';
import { query } from '../../support/postgres.ts';
import { IN_VITEST } from '../../support/server.ts';
import type { Balancer } from './balancer.ts';
import { assertRunsMatchFires, runIdOf } from './runs.ts';

/** In the tests, a storm at full speed would take both cores from the servers that it waits for. */
const PAUSE_MS = IN_VITEST ? 100 : 10;
const RESOLVE_EVERY = 25;

/** A store may have lost what followed the post `lastSafePost`, as far as the request `lastRequest`. */
interface Loss {
  lastSafePost: number;
  lastRequest: number;
  /** The request that was under way as the loss began. It, and any later one, may have arrived after the loss. */
  firstRequest: number;
}

export interface SenderOptions {
  /** Sends an idempotency key and retries until it is acknowledged. Otherwise each post is tried once. */
  retries: boolean;
  /** Asks for a 202, and so runs ahead of the workers. */
  async: boolean;
}

/** One agent working through one group: posts titled 1, 2, 3…, most of them in runs, and now and then a resolve. */
export class Sender {
  readonly statuses = new Map<number, number>();
  /** Acknowledged posts that a store was made to lose. `verify` counts them. */
  lost = 0;
  /** How many requests have been sent. Each retry is one more. */
  #requests = 0;
  /** For each acknowledged post, the number of the request that was acknowledged. */
  readonly #requestOfPost = new Map<number, number>();
  /** The same for each acknowledged resolve, by the post that it followed. */
  readonly #requestOfResolve = new Map<number, number>();
  readonly #losses: Loss[] = [];

  constructor(
    private readonly agent: Agent,
    private readonly group: string,
    private readonly options: SenderOptions,
    private readonly ingest: Balancer,
  ) {}

  get acknowledged(): number[] {
    return [...this.#requestOfPost.keys()];
  }

  async run(signal: AbortSignal): Promise<void> {
    for (let number = 1; !signal.aborted; number++) {
      const key = this.options.retries ? { 'idempotency-key': `${this.group}:${number}` } : {};
      const post = {
        type: `step.${number % 3}`,
        title: String(number),
        group_key: this.group,
        tags: [`tag-${number % 4}`],
        category: number % 5 < 2 ? 'attention' : 'activity',
        run_id: runIdOf(this.group, number),
      };
      if (await this.#send('/notifications', post, key)) this.#requestOfPost.set(number, this.#requests);
      if (number % RESOLVE_EVERY === 0 && (await this.#send('/ingest/resolve', { group_key: this.group })))
        this.#requestOfResolve.set(number, this.#requests);
      await sleep(PAUSE_MS);
    }
  }

  /** This sender's part of `Storm.losesDataIn`. Returns the function that ends the loss. */
  async beginLoss(databaseUrl: string): Promise<() => void> {
    const lastSafePost = (await this.#storedFires(databaseUrl)).at(-1)?.title ?? 0;
    const firstRequest = this.#requests;
    return () => this.#losses.push({ lastSafePost, firstRequest, lastRequest: this.#requests });
  }

  async verify(databaseUrl: string): Promise<void> {
    const rows = await this.#storedFires(databaseUrl);
    const titles = rows.map(({ title }) => title);
    assert.equal(new Set(titles).size, titles.length, `${this.group}: a post was counted twice`);
    // A post that was refused may have been kept, and at any place in the order.
    const acknowledged = new Set(this.acknowledged);
    const stored = new Set(titles);
    const expected = this.acknowledged.filter(
      (post) => stored.has(post) || !this.#mayBeLost(post - 1, this.#requestOfPost.get(post)),
    );
    this.lost = this.acknowledged.length - expected.length;
    const late = this.#appliedLate(titles.filter((title) => acknowledged.has(title)));
    const isOrdered = (post: number): boolean => acknowledged.has(post) && !late.has(post);
    assert.deepEqual(
      titles.filter(isOrdered),
      expected.filter(isOrdered),
      `${this.group}: a post is lost or out of order`,
    );

    for (const id of new Set(rows.map((row) => row.id))) {
      const fires = rows.filter((row) => row.id === id);
      assert.equal(fires[0].occurrences, fires.length, `${this.group}: the card's count is wrong`);
      assert.equal(fires[0].card_title, String(fires.at(-1).title), `${this.group}: an older title stands`);
      const known = fires.map(({ title }) => title).filter(isOrdered);
      assert.ok(
        !known.slice(0, -1).some((title) => this.#isSurelyResolvedAfter(title)),
        `${this.group}: a post overtook a resolve`,
      );
    }
    await assertRunsMatchFires(databaseUrl, this.group, rows);
  }

  /** A post that Redis lost after a worker had read it may follow those that were sent after the loss. */
  #appliedLate(posts: number[]): Set<number> {
    const late = new Set<number>();
    let latestRequest = 0;
    for (const post of posts) {
      const request = this.#requestOfPost.get(post);
      const passed = this.#losses.filter(({ firstRequest }) => firstRequest <= latestRequest);
      if (this.#mayBeLost(post - 1, request, passed)) late.add(post);
      latestRequest = Math.max(latestRequest, request);
    }
    return late;
  }

  #mayBeLost(previousPost: number, request: number, losses = this.#losses): boolean {
    return losses.some(
      ({ lastSafePost, lastRequest }) => previousPost >= lastSafePost && request <= lastRequest,
    );
  }

  #isSurelyResolvedAfter(post: number): boolean {
    return this.#requestOfResolve.has(post) && !this.#mayBeLost(post, this.#requestOfResolve.get(post));
  }

  #storedFires(databaseUrl: string) {
    return query(
      databaseUrl,
      `SELECT c.id, c.title AS card_title, c.occurrences::int, (o.payload->>'title')::int AS title,
         o.number, o.payload->>'category' AS category, c.archived_at IS NOT NULL AS is_archived
       FROM cards c JOIN occurrences o ON o.card_id = c.id WHERE c.agent_id = $1 AND c.group_key = $2 ORDER BY c.id, o.number`,
      [this.agent.record.id, this.group],
    );
  }

  async #send(path: string, body: object, extra: Record<string, string> = {}): Promise<boolean> {
    const headers = {
      ...this.agent.headers,
      ...extra,
      ...(this.options.async && { prefer: 'respond-async' }),
    };
    for (;;) {
      this.#requests += 1;
      const { status, body: reply } = await this.ingest.send('POST', path, headers, body);
      this.statuses.set(status, (this.statuses.get(status) ?? 0) + 1);
      if (status >= 200 && status <= 202) return true;
      assert.ok(status === 0 || status === 503, `A post got ${status}: ${JSON.stringify(reply)}`);
      await sleep(100);
      if (!this.options.retries) return false;
    }
  }
}
