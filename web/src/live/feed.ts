import type { Counts, RunCounts, StateCounts } from '@agent-center/contracts';
import { createEventHook, until, useEventListener } from '@vueuse/core';
import { onScopeDispose, shallowRef } from 'vue';
import { api } from '../api/client.ts';
import type { RelayCommand, FeedUpdate, StreamStatus } from './messages.ts';
import { relayTo } from './relay.ts';

/** How long the first fetch waits for the stream. A proxy that buffers responses may never deliver it. */
const STREAM_WAIT_MS = 1500;

export const streamStatus = shallowRef<StreamStatus>('connecting');
export const feedVersion = shallowRef(0);
export const counts = shallowRef<Counts>();
export const stateCounts = shallowRef<StateCounts>();
export const runCounts = shallowRef<RunCounts>();

const updates = createEventHook<FeedUpdate>();

/** Calls back with each batch of changes, until the calling component unmounts. */
export const onFeedUpdate = updates.on;

let relay: MessagePort | undefined;
/** True if the page may have missed changes, because it fetched or slept without a live stream. */
let hasGap = false;
let restoresAtLoad: number | undefined;

function openRelay(): MessagePort {
  if ('SharedWorker' in window)
    return new SharedWorker(new URL('./relay.worker.ts', import.meta.url), { type: 'module' }).port;
  // Some phone browsers have no SharedWorker, so each tab runs a relay of its own.
  const { port1, port2 } = new MessageChannel();
  relayTo(port2);
  return port1;
}

function send(command: RelayCommand): void {
  relay?.postMessage(command);
}

function receive({ data: update }: MessageEvent<FeedUpdate>): void {
  restoresAtLoad ??= update.restores;
  // After a restore of the database, any id or version that the page holds may belong to another card.
  if (update.restores !== restoresAtLoad) return location.reload();
  if (hasGap && update.status === 'live') {
    update.reset ||= update.version !== feedVersion.value;
    update.runsChanged = true;
    hasGap = false;
  }
  if (!hasGap) feedVersion.value = update.version;
  streamStatus.value = update.status;
  counts.value = update.counts ?? counts.value;
  stateCounts.value = update.states ?? stateCounts.value;
  runCounts.value = update.runs ?? runCounts.value;
  void updates.trigger(update);
}

export const reconnect = (): void => send({ type: 'retry' });

/** Await this before fetching data that the stream keeps current, so that no change is missed in between. */
export async function streamStarted(): Promise<void> {
  await until(streamStatus).not.toBe('connecting', { timeout: STREAM_WAIT_MS });
  if (!counts.value) hasGap = true;
}

/** Follows the feed for as long as the calling component is mounted. */
export function useLiveFeed(): void {
  const join = (): void => send({ type: 'join', url: api.url });
  const leave = (): void => send({ type: 'leave' });
  const rejoin = (): void => {
    hasGap = true;
    join();
  };

  relay ??= openRelay();
  relay.onmessage = receive;
  streamStatus.value = 'connecting';
  counts.value = stateCounts.value = runCounts.value = undefined;
  join();

  onScopeDispose(leave);
  useEventListener('online', reconnect);
  // Leave the relay while the page is frozen or cached, or its messages would pile up.
  useEventListener('pagehide', leave);
  useEventListener('pageshow', ({ persisted }) => persisted && rejoin());
  useEventListener(document, 'freeze', leave);
  useEventListener(document, 'resume', rejoin);
}
