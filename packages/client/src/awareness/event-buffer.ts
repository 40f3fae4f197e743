import type { BatchResult, SentEvent } from '@agent-center/contracts';
import { MAX_BATCH_SIGNALS } from '@agent-center/contracts/awareness-basics';
import { newKey } from '../posting.ts';
import { backoffMs, isFailure, isFinal, retryAfterMs } from '../retry.ts';
import { pause } from '../timing.ts';
import type { Channel } from './channel.ts';

/** In characters of JSON. Each may take three bytes of a request's 1 MiB. */
const BATCH_SIZE = 330_000;
const MAX_SIZE = 8_000_000;
/** A request that takes longer than this no longer holds the input up. */
const PATIENCE_MS = 3000;

interface Held {
  event: SentEvent;
  size: number;
}

/**
 * Sends a log's events in order and in batches, in bounded memory. A server that is merely slower than the log
 * slows it down. One that is away does not: what no longer fits is dropped, and an event then says how much.
 */
export class EventBuffer {
  /** Whether the server refused something for good. */
  wasRefused = false;
  readonly #held: Held[] = [];
  #size = 0;
  #dropped = 0;
  #isFailing = false;
  #isClosing = false;
  #sending: Promise<void> | undefined;
  #onProgress: (() => void) | undefined;
  readonly #resting = new AbortController();
  readonly #abandoned = new AbortController();
  readonly #warned = new Set<string>();

  /** `channel` should make one attempt at each request. `warn` is told of each trouble once. */
  constructor(
    private readonly channel: Channel,
    private readonly warn: (line: string) => void,
  ) {}

  add(event: SentEvent): void {
    const size = JSON.stringify(event).length + this.channel.name.length + 15;
    if (this.#size + size > MAX_SIZE) return void (this.#dropped += 1);
    this.#held.push({ event, size });
    this.#size += size;
    this.#sending ??= this.#sendAll();
  }

  /** Resolves when the caller should read on. */
  async room(): Promise<void> {
    while (this.#size > 3 * BATCH_SIZE && !this.#isFailing) await this.#progress();
  }

  /** Sends the rest, unless the server is away. */
  async close(): Promise<void> {
    this.#isClosing = true;
    this.#isFailing = false;
    this.#resting.abort();
    while (this.#sending && !this.#isFailing) await this.#progress();
    this.#abandoned.abort();
    await this.#sending;
    if (this.#dropped > 0) this.warn(`Lines that did not reach ${this.channel.name}: ${this.#dropped}.`);
  }

  #progress(): Promise<void> {
    return new Promise((resolve) => (this.#onProgress = resolve));
  }

  #report(isFailing: boolean): void {
    this.#isFailing = isFailing;
    this.#onProgress?.();
  }

  #warnOnce(line: string): void {
    if (this.#warned.size < 10 && !this.#warned.has(line)) this.warn(line);
    if (this.#warned.size < 10) this.#warned.add(line);
  }

  #takeBatch(): SentEvent[] {
    let size = 0;
    const end = this.#held.findIndex(
      (held, index) => index === MAX_BATCH_SIGNALS || ((size += held.size) > BATCH_SIZE && index > 0),
    );
    const taken = this.#held.splice(0, end < 0 ? Infinity : end);
    for (const held of taken) this.#size -= held.size;
    return taken.map(({ event }) => event);
  }

  async #sendAll(): Promise<void> {
    // Whatever else is added in this turn goes in the first batch too.
    await Promise.resolve();
    while (this.#held.length > 0) {
      const events = this.#takeBatch();
      if (!(await this.#deliver(events))) this.#dropped += events.length;
      else if (this.#dropped > 0) {
        const message = `Lines that were dropped while the server did not take them: ${this.#dropped}`;
        this.#dropped = 0;
        this.add({ kind: 'log.dropped', severity: 'normal', message });
      }
    }
    this.#sending = undefined;
    this.#onProgress?.();
  }

  /** False if they will never arrive. */
  async #deliver(events: SentEvent[]): Promise<boolean> {
    const options = { idempotencyKey: newKey(), signal: this.#abandoned.signal };
    for (let failures = 0; !options.signal.aborted; failures++) {
      const impatience = setInterval(() => this.#report(true), PATIENCE_MS);
      try {
        this.#noteRefusals(
          await this.channel.emitBatch(events, options).finally(() => clearInterval(impatience)),
        );
        this.#report(false);
        return true;
      } catch (error) {
        if (options.signal.aborted) break;
        this.#warnOnce((error as Error).message);
        this.#report(true);
        const isRefused = !isFailure(error) || isFinal(error);
        this.wasRefused ||= isRefused;
        if (isRefused || this.#isClosing) break;
        await pause(retryAfterMs(error.headers) + backoffMs(failures), this.#resting.signal).catch(
          () => undefined,
        );
      }
    }
    return false;
  }

  #noteRefusals(results: BatchResult[]): void {
    const [fault] = results.find(({ errors }) => errors)?.errors ?? [];
    if (!fault) return;
    this.wasRefused = true;
    this.#warnOnce(`${fault.loc}: ${fault.msg}`);
  }
}
