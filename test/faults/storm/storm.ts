import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Admin, type Agent, type Reader } from '../../support/actors.ts';
import type { Site } from '../../support/deployments.ts';
import { eventually } from '../../support/eventually.ts';
import { unique } from '../../support/scratch.ts';
import { Balancer } from './balancer.ts';
import { everyCard, Follower } from './follower.ts';
import type { Random } from './random.ts';
import { Sender } from './sender.ts';

const HABITS = [true, false].flatMap((retries) => [true, false].map((async) => ({ retries, async })));

function countsOf(values: string[]) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

async function assertFacetsMatchRecount(reader: Reader, query: object) {
  const [facets, cards] = [await reader.facets(query), await reader.cards(query)];
  const listed = (facet: string) =>
    Object.fromEntries(facets[facet].map(({ value, count }) => [value, count]));
  assert.deepEqual(listed('types'), countsOf(cards.map(({ type }) => type)));
  assert.deepEqual(listed('tags'), countsOf(cards.flatMap(({ tags }) => tags)));
  assert.deepEqual(listed('agents'), countsOf(cards.map(({ agent_slug }) => agent_slug)));
  const asks = cards.filter(({ category }) => category === 'attention');
  const { total, unread, attention } = facets.counts;
  assert.deepEqual(
    [total, unread, attention],
    [cards.length, cards.filter(({ read_at }) => !read_at).length, asks.length],
  );
}

/** Senders posting, a person triaging and a stream following, in a fleet of their own, while something breaks. */
export class Storm {
  readonly ingest: Balancer;
  readonly api: Balancer;
  readonly follower: Follower;
  readonly senders: Sender[];
  readonly #sending = new AbortController();
  readonly #watching = new AbortController();
  #work: Promise<unknown>;

  private constructor(
    readonly site: Site,
    readonly admin: Admin,
    readonly reader: Reader,
    readonly agents: Agent[],
    private readonly random: Random,
  ) {
    this.ingest = new Balancer(site.ingests, this.#watching.signal);
    this.api = new Balancer(site.apis, this.#watching.signal);
    this.follower = new Follower(reader, this.api);
    this.senders = agents.flatMap((agent) =>
      HABITS.map((habits) => new Sender(agent, unique('group'), habits, this.ingest)),
    );
  }

  static async start(site: Site, random: Random, agents = 2): Promise<Storm> {
    const admin = await Admin.signIn(site);
    const fleet = unique('storm');
    const added = await Promise.all(Array.from({ length: agents }, () => admin.addAgent({ fleet })));
    const storm = new Storm(site, admin, await admin.addViewer({ fleets: [fleet] }), added, random);

    void storm.follower.run(storm.#watching.signal);
    await eventually(() => assert.ok(storm.follower.counts));
    storm.#work = Promise.all([
      ...storm.senders.map((sender) => sender.run(storm.#sending.signal)),
      storm.#triage(),
    ]);
    // A sender's failure is reported by `settle`.
    storm.#work.catch(() => undefined);
    await storm.answered([200, 201], 40);
    return storm;
  }

  count(statuses: number[]): number {
    return this.senders
      .flatMap((sender) => statuses.map((status) => sender.statuses.get(status) ?? 0))
      .reduce((a, b) => a + b);
  }

  /** Waits until this many more posts have been answered with one of these statuses. */
  async answered(statuses: number[], more: number): Promise<void> {
    const wanted = this.count(statuses) + more;
    await Promise.race([
      this.#work,
      eventually(() => assert.ok(this.count(statuses) >= wanted, `No more posts get ${statuses}`), 90_000),
    ]);
  }

  /** Stops sending, lets the queue drain and checks every guarantee. Returns how many posts were acknowledged. */
  async settle(): Promise<number> {
    this.#sending.abort();
    await this.#work;
    await eventually(
      async () => assert.equal((await this.admin.get('/queue').expect(200)).body.jobs, 0),
      90_000,
    );

    for (const sender of this.senders) await sender.verify(this.site.databaseUrl);
    for (const query of [{}, { archived: true }]) await assertFacetsMatchRecount(this.reader, query);
    const feed = new Map((await everyCard(this.reader)).map((card) => [card.id, card]));
    const { counts } = await this.reader.facets();
    await eventually(() => assert.deepEqual([this.follower.cards, this.follower.counts], [feed, counts]));
    assert.deepEqual(
      [...this.ingest.failures, ...this.api.failures].filter((failure) => failure.includes(': 500 ')),
      [],
    );
    return this.senders.reduce((total, { acknowledged }) => total + acknowledged.length, 0);
  }

  stop(): void {
    this.#sending.abort();
    this.#watching.abort();
  }

  async #triage(): Promise<void> {
    for (; !this.#sending.signal.aborted; await sleep(50)) {
      const ids = [...this.follower.cards.keys()].slice(-20);
      if (ids.length > 0)
        await this.api.send(
          'POST',
          `/notifications/${this.random.pick(ids)}/${this.random.pick(['read', 'unread'])}`,
          this.reader.headers,
        );
    }
  }
}
