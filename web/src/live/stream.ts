import type { FeedEvent } from '@agent-center/client';
import { follow, Transport } from '@agent-center/client/core';
import type { Card } from '@agent-center/contracts';
import type { FeedUpdate, StreamState } from './messages.ts';

/** The least time between two updates to the tabs. */
const BATCH_MS = 100;
/** A refusal other than a 401 is retried after this long, because someone may fix the server's settings. */
const REFUSED_WAIT_MS = 5000;

/** Gathers the server's events into updates for the tabs. */
export class FeedStream {
  readonly state: StreamState = { status: 'connecting', version: 0, restores: 0 };
  readonly #transport: Transport;
  readonly #cards = new Map<string, Card>();
  #reset = false;
  #signalsChanged = false;
  #runsChanged = false;
  #timelines: FeedUpdate['timelines'];
  #lastEventId: string | undefined;
  #following: AbortController | undefined;
  #batch: ReturnType<typeof setTimeout> | undefined;
  #publishedAt = -Infinity;

  constructor(
    serverUrl: string,
    private readonly publish: (update: FeedUpdate) => void,
  ) {
    // Bypass the HTTP cache, which holds a request back while another for the same URL is still open.
    const uncached = (url: string, request: RequestInit): Promise<Response> =>
      fetch(url, { ...request, cache: 'no-store' });
    this.#transport = new Transport({ url: serverUrl, fetch: uncached });
  }

  /** Connects now, unless the stream is live or its first connection is still in progress. */
  connect(): void {
    if (this.#following && ['live', 'connecting'].includes(this.state.status)) return;
    this.#following?.abort();
    this.#following = new AbortController();
    void this.#follow(this.#following.signal);
  }

  async #follow(signal: AbortSignal): Promise<void> {
    try {
      for await (const event of follow(this.#transport, {
        lastEventId: this.#lastEventId,
        channels: true,
        timelines: true,
        runs: true,
        signal,
      })) {
        this.#handleEvent(event);
        if (this.state.status === 'signed-out') return;
      }
    } catch (error) {
      this.#handleDisconnect(error);
      if (this.state.status === 'lost') setTimeout(() => signal.aborted || this.connect(), REFUSED_WAIT_MS);
    }
  }

  #handleEvent({ id, version, event, data }: FeedEvent): void {
    if (event === 'lost') return this.#handleDisconnect(data);
    if (event === 'notification') this.#cards.set(data.id, data);
    else if (event === 'counts') this.state.counts = data;
    else if (event === 'states') this.state.states = data;
    else if (event === 'runs') [this.state.runs, this.#runsChanged] = [data, true];
    else if (event === 'reset') this.#reset = true;
    else if (event === 'channels') this.#signalsChanged = true;
    else if (event === 'timelines')
      this.#timelines = { noted: [...(this.#timelines?.noted ?? []), ...data.noted] };
    if (event === 'reset' && data.unknown_id) this.state.restores += 1;
    this.#lastEventId = id ?? this.#lastEventId;
    this.state.version = version ?? this.state.version;
    this.state.status = 'live';
    this.#publishSoon();
  }

  /** A 401 means signed out, whether it comes from our server or from an authenticating proxy. */
  #handleDisconnect(error: unknown): void {
    this.state.status = (error as { status?: number }).status === 401 ? 'signed-out' : 'lost';
    this.#publishSoon();
  }

  #publishSoon(): void {
    if (this.#batch) return;
    this.#batch = setTimeout(
      () => {
        this.publish({
          ...this.state,
          cards: [...this.#cards.values()],
          reset: this.#reset,
          signalsChanged: this.#signalsChanged,
          runsChanged: this.#runsChanged,
          timelines: this.#timelines,
        });
        this.#cards.clear();
        this.#reset = this.#signalsChanged = this.#runsChanged = false;
        this.#timelines = this.#batch = undefined;
        this.#publishedAt = performance.now();
      },
      Math.max(0, this.#publishedAt + BATCH_MS - performance.now()),
    );
  }
}
