import type { ServerResponse } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import { occasionalWarning, poll, type Poller, unavailable } from '@agent-center/runtime';
import { type Database, findViewersByLabel, liveReaderTokens } from '@agent-center/store';
import { readSignalsTag } from '@agent-center/store/awareness';
import { Gauge } from 'prom-client';
import { idOfViewer, labelOf, type Reader } from '../access/identity.ts';
import type { ApiContext } from '../context.ts';
import { Broadcaster } from './broadcaster.ts';
import { RunPoller } from './run-poller.ts';
import type { Cursor } from './steps.ts';
import { Stream } from './stream.ts';
import { TimelinePoller } from './timeline-poller.ts';

const MAX_STREAMS = 10_000;
const POLL_MS = 500;
/** The pause between two `channels` events, each of which makes the client fetch again. */
const SIGNALS_PAUSE_MS = 500;

/** The events that a stream gets only if it asks for them. */
type OptionalEvents = Partial<Record<'channels' | 'timelines' | 'runs', boolean>>;

/** Holds the open streams of one replica. */
export class StreamManager {
  readonly #streams = new Set<Stream>();
  readonly #db: Database;
  readonly #broadcaster: Broadcaster;
  readonly #revocationPoller: Poller;
  readonly #signalPoller: Poller;
  readonly #timelinePoller: TimelinePoller;
  readonly #runPoller: RunPoller;
  #closed = false;

  constructor({ db, wakeups, log, metrics }: ApiContext) {
    this.#db = db;
    const onError = occasionalWarning(log, 'Streams cannot be served now');
    this.#broadcaster = new Broadcaster(db, onError);
    this.#revocationPoller = poll(() => this.#endRevoked(), { everyMs: POLL_MS, onError });
    this.#signalPoller = poll(() => this.#notifySignalChanges(), {
      everyMs: POLL_MS,
      minPauseMs: SIGNALS_PAUSE_MS,
      onError,
    });
    this.#timelinePoller = new TimelinePoller(db, onError);
    this.#runPoller = new RunPoller(db, onError);
    wakeups.subscribe('signals', this.#signalPoller.wake);
    wakeups.subscribe('feed', this.#broadcaster.wake);
    wakeups.subscribe('credentials', this.#revocationPoller.wake);

    const openStreams: Gauge = new Gauge({
      name: 'agent_center_open_streams',
      help: 'Live streams on this replica',
      registers: [metrics],
      collect: () => openStreams.set(this.#streams.size),
    });
  }

  /** Starts a stream on this response. Its first events are sent with the next read of the feed. */
  open(
    res: ServerResponse,
    reader: Reader,
    cursor: Cursor | undefined,
    { channels = false, timelines, runs }: OptionalEvents = {},
  ): void {
    if (this.#closed || this.#streams.size >= MAX_STREAMS)
      throw unavailable('This replica takes no more streams. Connect again.');
    // The client may have left while its credential was being checked.
    if (res.destroyed) return;
    const stream = new Stream(res, reader, cursor, channels);
    this.#streams.add(stream);
    this.#broadcaster.add(stream);
    if (timelines) this.#timelinePoller.add(stream);
    if (runs) this.#runPoller.add(stream);
    res.on('close', () => {
      this.#streams.delete(stream);
      this.#broadcaster.remove(stream);
      this.#timelinePoller.remove(stream);
      this.#runPoller.remove(stream);
    });
  }

  endAll(): void {
    this.#closed = true;
    for (const stream of this.#streams) stream.end();
  }

  async stop(): Promise<void> {
    await Promise.all([
      this.#broadcaster.stop(),
      this.#revocationPoller.stop(),
      this.#signalPoller.stop(),
      this.#timelinePoller.stop(),
      this.#runPoller.stop(),
    ]);
  }

  async #notifySignalChanges(): Promise<undefined> {
    const interested = [...this.#streams].filter((stream) => stream.wantsChannels);
    if (interested.length === 0) return;
    const tag = await readSignalsTag(this.#db);
    for (const stream of interested) stream.notifyIfSignalsChanged(tag);
  }

  async #endRevoked(): Promise<undefined> {
    const streams = [...this.#streams];
    const hashes = new Set(streams.flatMap(({ reader }) => reader.tokenHash ?? []));
    if (hashes.size === 0) return;
    const labels = new Set(streams.flatMap(({ reader }) => labelOf(reader) ?? []));
    const live = await liveReaderTokens(this.#db, [...hashes], new Date());
    const viewers = labels.size > 0 ? await findViewersByLabel(this.#db, [...labels]) : [];
    const rolesById = new Map(viewers.map(({ label, roles }) => [idOfViewer(label), roles]));
    for (const stream of streams) {
      const { id, roles, tokenHash } = stream.reader;
      if (tokenHash && !live.has(tokenHash)) stream.end();
      else if (!isDeepStrictEqual(roles, rolesById.get(id) ?? roles)) stream.endForNewRoles();
    }
  }
}
