import type { Card, Counts, StateCounts } from '@agent-center/contracts';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import type { FeedUpdate, Standing, StreamStatus } from './messages.ts';

/** The server sends a comment every 15 seconds, so this much silence is a dead connection. */
const SILENCE_MS = 40_000;
const MAX_RETRY_MS = 5000;
/** In a storm, tabs are told this often. */
const BATCH_MS = 100;

/** Follows the server's stream and resumes it. EventSource would hide both the heartbeat and a 401. */
export class Stream {
  readonly standing: Standing = { status: 'connecting', version: 0 };
  readonly #cards = new Map<string, Card>();
  #reset = false;
  #lastId: string | undefined;
  #failures = 0;
  #connection: AbortController | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #batch: ReturnType<typeof setTimeout> | undefined;
  #publishedAt = -Infinity;

  constructor(
    private readonly url: string,
    private readonly publish: (update: FeedUpdate) => void,
  ) {}

  /** Connects now, unless it is connected or on its way. */
  connect(): void {
    if (!this.#connection) void this.#follow();
  }

  async #follow(): Promise<void> {
    const connection = (this.#connection = new AbortController());
    const status = await this.#read(connection).catch((): StreamStatus => 'lost');
    connection.abort();
    this.#connection = undefined;
    clearTimeout(this.#timer);
    this.standing.status = status;
    this.#publishSoon();
    if (status === 'signed-out') return;
    // With jitter, so that a restarted server is not met by every browser at once.
    const wait = Math.min(MAX_RETRY_MS, 250 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
    this.#after(wait, () => this.connect());
  }

  async #read(connection: AbortController): Promise<StreamStatus> {
    const watch = (): void => this.#after(SILENCE_MS, () => connection.abort());
    watch();
    const response = await fetch(this.url, {
      signal: connection.signal,
      cache: 'no-store',
      headers: this.#lastId ? { 'last-event-id': this.#lastId } : {},
    });
    if (response.status === 401) return 'signed-out';
    if (!response.ok || !response.body) return 'lost';

    const parser = createParser({ onEvent: (event) => this.#take(event) });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      watch();
      parser.feed(chunk.value);
    }
    return 'lost';
  }

  #take({ id, event, data }: EventSourceMessage): void {
    const value: unknown = JSON.parse(data);
    if (event === 'notification') this.#cards.set((value as Card).id, value as Card);
    else if (event === 'counts') this.standing.counts = value as Counts;
    else if (event === 'states') this.standing.states = value as StateCounts;
    else if (event === 'reset') this.#reset = true;
    if (id) {
      this.#lastId = id;
      this.standing.version = Number(id.split('-').at(-1));
    }
    this.standing.status = 'live';
    this.#failures = 0;
    this.#publishSoon();
  }

  #publishSoon(): void {
    if (this.#batch) return;
    this.#batch = setTimeout(
      () => {
        this.publish({ ...this.standing, cards: [...this.#cards.values()], reset: this.#reset });
        this.#cards.clear();
        this.#reset = false;
        this.#batch = undefined;
        this.#publishedAt = performance.now();
      },
      Math.max(0, this.#publishedAt + BATCH_MS - performance.now()),
    );
  }

  #after(ms: number, run: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(run, ms);
  }
}
