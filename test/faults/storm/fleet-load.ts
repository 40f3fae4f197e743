import assert from 'node:assert/strict';
import { setMaxListeners } from 'node:events';
import { MAX_BATCH_POSTS } from '../../../packages/contracts/src/index.ts';
import { Admin } from '../../support/actors.ts';
import type { Site } from '../../support/deployments.ts';
import { eventually } from '../../support/eventually.ts';
import { unique } from '../../support/scratch.ts';
import { Balancer } from './balancer.ts';
import { BatchSender } from './batch-sender.ts';
import { assertFacetsMatchRecount } from './facets.ts';
import { Follower } from './follower.ts';
import { seeded } from './random.ts';
import { triage } from './triage.ts';

const FLEETS = 4;
/** Only ends a run that is stuck. The backlog of a long run can take minutes to drain. */
const LIMIT_MS = 600_000;

export interface FleetLoadOptions {
  /** At most 100, since the facets list no more. */
  agents: number;
  postsPerSecond: number;
  seed: string;
}

/** A steady load from the agents of several fleets, with streams and triage. Unlike a `Storm`, it can run long. */
export class FleetLoad {
  readonly #ingest: Balancer;
  readonly #api: Balancer;
  readonly #senders: BatchSender[] = [];
  readonly #followers: Follower[] = [];
  readonly #sending = new AbortController();
  readonly #watching = new AbortController();
  #work: Promise<unknown>;

  private constructor(private readonly admin: Admin) {
    setMaxListeners(0, this.#watching.signal);
    this.#ingest = new Balancer(admin.site.ingests, this.#watching.signal);
    this.#api = new Balancer(admin.site.apis, this.#watching.signal);
  }

  static async start(site: Site, options: FleetLoadOptions): Promise<FleetLoad> {
    const load = new FleetLoad(await Admin.signIn(site));
    await load.#begin(options).catch((error: unknown) => {
      load.stop();
      throw error;
    });
    return load;
  }

  get acknowledged(): number {
    return this.#senders.reduce((total, { acknowledged }) => total + acknowledged, 0);
  }

  async untilAcknowledged(posts: number): Promise<void> {
    const isReached = (): void =>
      assert.ok(
        this.acknowledged >= posts || this.#watching.signal.aborted,
        'No more posts are acknowledged',
      );
    await Promise.race([this.#work, eventually(isReached, LIMIT_MS)]);
  }

  countJobs(): Promise<number> {
    return eventually(async () => (await this.admin.get('/queue').expect(200)).body.jobs);
  }

  /** Stops sending, lets the queue drain and checks every guarantee. Returns how many posts were counted. */
  async settle(newFields?: string[]): Promise<number> {
    this.#sending.abort();
    await this.#work;
    await eventually(async () => assert.equal(await this.countJobs(), 0), LIMIT_MS);

    for (const sender of this.#senders) await sender.verify(this.admin.site.databaseUrl);
    await assertFacetsMatchRecount(this.admin);
    for (const follower of this.#followers) {
      await assertFacetsMatchRecount(follower.reader);
      await follower.verify(newFields);
    }
    const failures = [...this.#ingest.failures, ...this.#api.failures];
    assert.deepEqual(
      failures.filter((failure) => failure.includes(': 500 ')),
      [],
    );
    return this.acknowledged;
  }

  stop(): void {
    this.#sending.abort();
    this.#watching.abort();
  }

  async #begin({ agents, postsPerSecond, seed }: FleetLoadOptions): Promise<void> {
    const [stop, abandon] = [this.#sending.signal, this.#watching.signal];
    const fleets = Array.from({ length: FLEETS }, () => unique('fleet'));
    for (let index = 0; index < agents; index++) {
      const agent = await this.admin.addAgent({ fleet: fleets[index % FLEETS] });
      this.#senders.push(new BatchSender(agent, this.#ingest, seeded(`${seed} sender ${index}`)));
    }
    for (const granted of [fleets, fleets.slice(0, 1)]) {
      const follower = new Follower(await this.admin.addViewer({ fleets: granted }), this.#api);
      this.#followers.push(follower);
      void follower.run(abandon);
      await eventually(() => assert.ok(follower.counts, 'The stream did not start'));
    }

    const pace = {
      postsPerSecond: postsPerSecond / agents,
      largestBatch: Math.min(MAX_BATCH_POSTS, Math.ceil(postsPerSecond / 4)),
    };
    this.#work = Promise.all([
      ...this.#senders.map((sender) => sender.run(pace, stop, abandon)),
      triage(this.#followers[0], this.#api, seeded(`${seed} triage`), stop),
    ]);
    // A sender's failure is reported by the next wait.
    this.#work.catch(() => undefined);
  }
}
