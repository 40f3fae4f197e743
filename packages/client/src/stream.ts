import type { StreamEvents } from '@agent-center/contracts';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { UnreachableError } from './errors.ts';
import { backoffMs, type Failure, isFailure, isFinal, retryAfterMs } from './retry.ts';
import { pause, Watchdog } from './timing.ts';
import type { Transport } from './transport.ts';

/** The server sends something every 15 seconds, so this much silence is a dead connection. */
export const SILENCE_MS = 40_000;

export interface FollowOptions {
  /** Resumes after the event with this id. Without it, the stream starts at the present. */
  lastEventId?: string;
  /** For a reader of every fleet: adds a `channels` event when a signal changes. */
  channels?: boolean;
  /** Adds a `timelines` event when a timeline gets an entry that changes no card, such as a ping. */
  timelines?: boolean;
  /** Adds a `runs` event, with their counts, on connecting and whenever a run may have changed. */
  runs?: boolean;
  /** Ends the loop, without an error. */
  signal?: AbortSignal;
}

/** The server's events, and `lost` each time that the connection fails. Later releases may add more. */
export type FeedEvent = {
  /** Keep the last one, to resume from it in a later run. */
  id?: string;
  /** Comes with `id`: every change up to this version of the feed has been passed on. It can fall at a `reset`. */
  version?: number;
} & (
  | { [Name in keyof StreamEvents]: { event: Name; data: StreamEvents[Name] } }[keyof StreamEvents]
  | { event: 'lost'; data: Failure }
);

function eventOf({ id, event, data }: EventSourceMessage): FeedEvent {
  const position = id ? { id, version: Number(id.split('-').at(-1)) } : {};
  return { event, data: JSON.parse(data) as unknown, ...position } as FeedEvent;
}

/** The body of a reply that is a stream of this content type. Any other reply throws. */
export async function textOf(
  transport: Transport,
  response: Response,
  type: string,
): Promise<ReadableStream<string>> {
  if (response.ok && response.body && response.headers.get('content-type')?.startsWith(type))
    return response.body.pipeThrough(new TextDecoderStream());
  await transport.bodyOf(response);
  throw new UnreachableError(transport.url, 'its answer is not a stream', { response });
}

/** The events of one connection. It does not use EventSource, which hides the heartbeat and a 401 and cannot send a token. */
async function* connection(
  transport: Transport,
  { lastEventId, channels, timelines, runs, signal }: FollowOptions,
): AsyncGenerator<FeedEvent, never> {
  const watchdog = new Watchdog(signal);
  try {
    const input = {
      query: { channels, timelines, runs },
      headers: { 'last-event-id': lastEventId },
      signal: watchdog.signal,
    };
    const text = await watchdog.within(SILENCE_MS, () =>
      transport.send('GET /api/v1/stream', input, (response) =>
        textOf(transport, response, 'text/event-stream'),
      ),
    );
    const reader = text.getReader();
    const events: FeedEvent[] = [];
    const parser = createParser({ onEvent: (message) => events.push(eventOf(message)) });
    for (;;) {
      try {
        const { done, value } = await watchdog.within(SILENCE_MS, () => reader.read());
        if (done) throw new UnreachableError(transport.url, 'the stream ended');
        parser.feed(value);
      } catch (error) {
        throw transport.failureOf(error);
      }
      yield* events.splice(0);
    }
  } finally {
    watchdog.abort();
  }
}

export async function* follow(
  transport: Transport,
  { lastEventId, channels, timelines, runs, signal }: FollowOptions,
): AsyncGenerator<FeedEvent, void> {
  for (let failures = 0; !signal?.aborted; failures++) {
    try {
      for await (const event of connection(transport, { lastEventId, channels, timelines, runs, signal })) {
        if (signal?.aborted) return;
        failures = 0;
        lastEventId = event.id ?? lastEventId;
        yield event;
      }
    } catch (error) {
      if (signal?.aborted) return;
      if (!isFailure(error) || isFinal(error)) throw error;
      yield { event: 'lost', data: error };
      await pause(retryAfterMs(error.headers) + backoffMs(failures), signal).catch(() => undefined);
    }
  }
}
