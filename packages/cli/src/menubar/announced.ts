import type { Card } from '@agent-center/client';
import { readJson, writePrivately } from '../common/json.ts';

const MAX_STORED = 2000;

interface SeenAsks {
  /** An ask from this time or earlier counts as seen, even if it is not in the list. */
  horizon: string;
  /** When each card became an ask or came back from a snooze, and its id. With a new time it is announced again. */
  asks: [since: string, id: string][];
}

type Ask = Pick<Card, 'id' | 'waiting_since' | 'reminded_at'>;

function readSeenAsks(path: string): SeenAsks | undefined {
  const stored = readJson(path) as SeenAsks | undefined;
  return Array.isArray(stored?.asks) ? stored : undefined;
}

/** Returns the asks that no earlier run has seen with this `time`, and records them. The first run returns none. */
export function takeNewAsks<Each extends Ask>(
  path: string,
  asks: Each[],
  time: Exclude<keyof Ask, 'id'> = 'waiting_since',
): Each[] {
  const entryOf = (ask: Ask): SeenAsks['asks'][number] => [ask[time] ?? '', ask.id];
  const stored = readSeenAsks(path);
  if (!stored) {
    const horizon = asks.map(entryOf).sort().at(-1)?.[0] ?? '';
    writePrivately(path, { horizon, asks: [] } satisfies SeenAsks);
    return [];
  }

  const seen = new Set(stored.asks.map(String));
  const fresh = asks.filter((ask) => entryOf(ask)[0] > stored.horizon && !seen.has(String(entryOf(ask))));
  if (fresh.length === 0) return [];
  const all = [...stored.asks, ...fresh.map(entryOf)].sort();
  const horizon = all.at(-MAX_STORED - 1)?.[0] ?? stored.horizon;
  writePrivately(path, { horizon, asks: all.slice(-MAX_STORED) } satisfies SeenAsks);
  return fresh;
}
