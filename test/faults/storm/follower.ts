import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Reader } from '../../support/actors.ts';
import { eventually } from '../../support/eventually.ts';
import { type LiveStream, openStream } from '../../support/stream.ts';
import type { Balancer } from './balancer.ts';

async function everyCard(reader: Reader) {
  return (await Promise.all([{}, { snoozed: true }, { archived: true }].map(reader.cards))).flat();
}

/** Keeps a copy of the feed from the stream alone, reconnecting with its last id and refetching only on a reset. */
export class Follower {
  readonly cards = new Map<string, any>();
  counts: object;
  connections = 0;
  resets = 0;
  /** While it is set, the follower stays disconnected, like a laptop that is asleep. */
  isPaused = false;
  #lastId: string | undefined;
  #stale = false;

  constructor(
    readonly reader: Reader,
    private readonly api: Balancer,
  ) {}

  get lastVersion(): number {
    return Number(this.#lastId?.split('-').at(-1) ?? 0);
  }

  async run(signal: AbortSignal): Promise<void> {
    let stream: LiveStream | undefined;
    for (; !signal.aborted; await sleep(25)) {
      for (const event of stream?.events.splice(0) ?? []) this.#take(event);
      if (this.isPaused) stream?.close();
      else if (!stream || stream.ended) stream = await this.#connect();
      else if (this.#stale) await this.#refetch();
    }
    stream?.close();
  }

  /**
   * Waits until its copy equals the feed, which must have stopped changing. A card that last changed on an older
   * release may lack the `newFields`, since an upgrade does not send it again.
   */
  async verify(newFields: string[] = []): Promise<void> {
    const feed = new Map((await everyCard(this.reader)).map((card) => [card.id, card]));
    const { counts } = await this.reader.facets();
    await eventually(() => {
      for (const card of this.cards.values())
        for (const field of newFields) card[field] ??= feed.get(card.id)?.[field];
      assert.deepEqual([this.cards, this.counts], [feed, counts]);
    });
  }

  #take({ event, id, data }: LiveStream['events'][number]): void {
    this.#lastId = id ?? this.#lastId;
    if (event === 'notification') this.#merge(data);
    if (event === 'counts') this.counts = data;
    if (event !== 'reset') return;
    this.resets += 1;
    this.cards.clear();
    this.#stale = true;
  }

  #merge(card): void {
    if (card.version > (this.cards.get(card.id)?.version ?? 0)) this.cards.set(card.id, card);
  }

  async #connect(): Promise<LiveStream | undefined> {
    const headers = { ...this.reader.headers, ...(this.#lastId && { 'last-event-id': this.#lastId }) };
    const stream = await openStream(this.api.next(), headers).catch(() => undefined);
    if (stream) this.connections += 1;
    return stream;
  }

  async #refetch(): Promise<void> {
    const cards = await everyCard(this.reader).catch(() => undefined);
    for (const card of cards ?? []) this.#merge(card);
    this.#stale = !cards;
  }
}
