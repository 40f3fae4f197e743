import type { Command, FeedUpdate } from './messages.ts';
import { Stream } from './stream.ts';

const tabs = new Set<MessagePort>();
let stream: Stream | undefined;

/** Passes one stream on to every tab: over HTTP/1.1 a browser has only six connections to a host. */
export function relayTo(tab: MessagePort): void {
  tab.onmessage = ({ data: command }: MessageEvent<Command>) => {
    if (command.type === 'leave') return void tabs.delete(tab);
    if (command.type === 'join') {
      stream ??= new Stream(command.url, (update) => tabs.forEach((each) => each.postMessage(update)));
      tabs.add(tab);
      if (stream.standing.status === 'live')
        tab.postMessage({ ...stream.standing, cards: [], reset: false } satisfies FeedUpdate);
    }
    stream?.connect();
  };
}
