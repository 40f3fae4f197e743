import type { BulkResult, Card, Filter } from '@agent-center/contracts';
import type { Wakeups } from '@agent-center/runtime';
import {
  allows,
  changeFeed,
  type Database,
  type Grant,
  listCards,
  type Position,
  toCard,
} from '@agent-center/store';
import { stateIn } from '../feed/card-page.ts';
import { type Refusal, type Triage, triageCard } from './rules.ts';

/** Short enough that posting, which waits for the same lock, does not notice. */
const CHUNK = 250;

export interface Target {
  id: string;
  seen?: number;
}

export interface Triaged {
  /** As it is now. */
  card: Card;
  changed: boolean;
  refusal?: Refusal;
}

export interface TriageScope {
  db: Database;
  wakeups: Wakeups;
  grant: Grant;
  /** Cards that changed after this version are refused as unseen. */
  version?: number;
}

/** In one transaction. Cards that the reader cannot see are left out of the result. */
export async function triageCards(
  { db, wakeups, grant, version = Infinity }: TriageScope,
  targets: readonly Target[],
  triage: Triage,
): Promise<Triaged[]> {
  const results = await changeFeed(db, async (feed) => {
    const loaded = await feed.loadCards(targets.map(({ id }) => id));
    if (triage.action === 'unarchive') await feed.loadOpenCards(loaded);
    return targets.flatMap(({ id, seen }): Triaged[] => {
      const card = feed.draft.get(id);
      if (!card || !allows(grant, card.fleet)) return [];
      const next = card.version > version ? 'unseen' : triageCard(feed.draft, card, triage, seen);
      return [
        typeof next === 'string'
          ? { card: toCard(card), changed: false, refusal: next }
          : { card: toCard(next), changed: next !== card },
      ];
    });
  });
  if (results.some(({ changed }) => changed)) wakeups.publish('feed', null);
  return results;
}

export function summarise(results: readonly Triaged[], asked: number): BulkResult {
  const done = results.filter(({ refusal }) => !refusal);
  return { changed: done.filter(({ changed }) => changed).length, skipped: asked - done.length };
}

/** Walks from newest to oldest, so a card that fires meanwhile moves behind the walk and is left alone. */
export async function triageMatching(
  scope: TriageScope,
  filter: Filter,
  triage: Triage,
): Promise<BulkResult> {
  const unread = filter.unread || triage.action === 'read';
  const total = { changed: 0, skipped: 0 };
  for (let after: Position | undefined; ;) {
    const cards = await listCards(scope.db, scope.grant, {
      ...filter,
      unread,
      states: [stateIn(filter)],
      order: 'recent',
      limit: CHUNK,
      after,
    });
    if (cards.length === 0) return total;
    const targets = cards.map(({ id, occurrences }) => ({ id, seen: occurrences }));
    const { changed, skipped } = summarise(await triageCards(scope, targets, triage), targets.length);
    total.changed += changed;
    total.skipped += skipped;
    if (cards.length < CHUNK) return total;
    after = cards.at(-1);
  }
}
