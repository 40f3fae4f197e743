import type { ServerResponse } from 'node:http';
import type { Reader } from '../access/identity.ts';
import { CHANNELS_CHANGED, type Frames } from './frames.ts';
import type { Cursor, Step } from './steps.ts';

const HEARTBEAT_MS = 15_000;
const RESET = 'event: reset\ndata: {}\n\n';
const STALL_MS = 10_000;
/**
 * A reset makes the client fetch again. Without this pause, a long prune would cause one reset for each
 * chunk.
 */
const PAUSE_AFTER_RESET_MS = 1000;

/**
 * One client's open Server-Sent Events response. Nothing is buffered for a slow client. It is skipped until
 * its socket drains, and then catches up from its cursor.
 */
export class Stream {
  #started = false;
  #pausedUntil = 0;
  #signalsTag: string | undefined;
  #stallTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly res: ServerResponse,
    readonly reader: Reader,
    public cursor: Cursor | undefined,
    readonly wantsChannels: boolean,
  ) {
    // The headers are flushed with the first `counts` event, which also sets the cursor. A client that has
    // received them therefore cannot miss a later change.
    res.writeHead(200, {
      'content-type': 'text/event-stream; charset=utf-8',
      'cache-control': 'no-cache, no-transform',
      'x-accel-buffering': 'no',
    });

    const heartbeat = setInterval(
      () => (this.#started ? this.#write(': keep-alive\n\n') : res.destroy()),
      HEARTBEAT_MS,
    );
    res.on('drain', () => {
      clearTimeout(this.#stallTimer);
      this.#stallTimer = undefined;
    });
    res.on('close', () => {
      clearInterval(heartbeat);
      clearTimeout(this.#stallTimer);
    });
  }

  get isReady(): boolean {
    return !this.#stallTimer && !this.res.writableEnded && performance.now() >= this.#pausedUntil;
  }

  send(step: Step, frames: Frames): void {
    this.#write(...frames.eventsFor(step, this.reader.grant, !this.#started));
    if (step.reset) this.#pausedUntil = performance.now() + PAUSE_AFTER_RESET_MS;
    this.cursor = step.to;
    this.#started = true;
  }

  /** Sends `channels` when the tag changes. A new stream gets one too, as signals may have changed while it was away. */
  notifyIfSignalsChanged(tag: string): void {
    if (tag !== this.#signalsTag && this.notify(CHANNELS_CHANGED)) this.#signalsTag = tag;
  }

  /** Sends an event that has no id. It returns false if the stream cannot take one now. */
  notify(frame: string): boolean {
    if (!this.#started || !this.isReady) return false;
    this.#write(frame);
    return true;
  }

  /** The client reconnects with its new roles. It gets a reset first, since it may hold the wrong fleets' cards. */
  endForNewRoles(): void {
    if (this.#started && !this.res.writableEnded) this.res.write(RESET);
    this.end();
  }

  end(): void {
    if (this.#stallTimer) this.res.destroy();
    else this.res.end();
  }

  #write(...chunks: (Buffer | string)[]): void {
    if (!this.isReady) return;
    const hasRoom = chunks.map((chunk) => this.res.write(chunk)).every(Boolean);
    if (!hasRoom) this.#stallTimer = setTimeout(() => this.res.destroy(), STALL_MS);
  }
}
