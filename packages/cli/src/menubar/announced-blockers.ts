import type { Blocker, Card } from '@agent-center/client';
import { PRIORITIES } from '@agent-center/contracts/card-state';
import { readJson, writePrivately } from '../common/json.ts';

const MAX_STORED = 500;

/** `priority` is the highest that the blocker has had. */
type SeenBlocker = Pick<Blocker, 'id' | 'cause' | 'priority' | 'last_seen_at'>;

interface News<Each> {
  /** Those that have formed, or whose priority has risen. Agents that only join a blocker are no news. */
  fresh: Each[];
  /** Whether an ask was in a blocker that an earlier run saw. It is no news when the others have left. */
  wasBlocked: (ask: Pick<Card, 'cause' | 'waiting_since'>) => boolean;
}

const rankOf = ({ priority }: SeenBlocker): number => PRIORITIES.indexOf(priority);

/** Compares the blockers with those that earlier runs saw, and records them. The first run finds none fresh. */
export function takeNewBlockers<Each extends SeenBlocker>(path: string, blockers: Each[]): News<Each> {
  const stored = readJson(path);
  const earlier = Array.isArray(stored) ? (stored as SeenBlocker[]) : undefined;
  const byCause = new Map<string | null, SeenBlocker>(earlier?.map((seen) => [seen.cause, seen]));
  const fresh: Each[] = [];
  for (const blocker of blockers) {
    const { id, cause, last_seen_at } = blocker;
    const seen = byCause.get(cause);
    const isFresh = seen?.id !== id || rankOf(blocker) > rankOf(seen);
    if (isFresh && earlier) fresh.push(blocker);
    byCause.set(cause, { id, cause, last_seen_at, priority: (isFresh ? blocker : seen).priority });
  }
  const latest = [...byCause.values()].sort((a, b) => b.last_seen_at.localeCompare(a.last_seen_at));
  if (!earlier || blockers.length > 0) writePrivately(path, latest.slice(0, MAX_STORED));
  return {
    fresh,
    wasBlocked: ({ cause, waiting_since }) =>
      (waiting_since ?? '') <= (byCause.get(cause)?.last_seen_at ?? ''),
  };
}
