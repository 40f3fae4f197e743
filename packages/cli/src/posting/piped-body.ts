import { LONGEST, shortenBody } from '@agent-center/contracts/shorten';
import { Tail } from '../wrap/tail.ts';

/** Several times what is sent of either end, so that no cut separates a secret from its label. */
const KEPT = 4 * LONGEST.body;

/** Input of any length as a terminal would show it, cut like any other long body. */
export async function pipedBody(input: AsyncIterable<string>, options: { redact: boolean }): Promise<string> {
  // Redacting can lengthen the start, which must not lose its first line.
  const [start, end] = [new Tail(4 * KEPT, options), new Tail(KEPT, options)];
  let room = KEPT;
  for await (const text of input) {
    if (room > 0) start.add(text.slice(0, room));
    room -= text.length;
    end.add(text);
  }
  const shown = end.text();
  const lacksStart = room < 0 && shown.startsWith('…');
  return shortenBody(lacksStart ? `${start.text()}\n${shown}` : shown);
}
