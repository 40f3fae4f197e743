import { setImmediate as nextTurn } from 'node:timers/promises';

const TURN_MS = 2;

/** Maps a long list without holding up the event loop, so that other requests are served meanwhile. */
export async function mapInTurns<Item, Result>(
  items: Iterable<Item>,
  map: (item: Item, index: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  let turnEnd = performance.now() + TURN_MS;
  for (const item of items) {
    results.push(map(item, results.length));
    if (performance.now() < turnEnd) continue;
    await nextTurn();
    turnEnd = performance.now() + TURN_MS;
  }
  return results;
}
