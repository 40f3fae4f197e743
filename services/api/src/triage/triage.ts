import {
  type BulkResult,
  type Card,
  type Filter,
  MAX_UNDOABLE,
  type TriageAction,
  type Undo,
} from '@agent-center/contracts';
import { Problem, type Wakeups } from '@agent-center/runtime';
import {
  allows,
  changeFeed,
  clearAlarm,
  type Database,
  type Draft,
  type Grant,
  listCards,
  loadAlarms,
  type Position,
  type StoredCard,
  toCard,
} from '@agent-center/store';
import type { Reader } from '../access/identity.ts';
import { stateIn } from '../feed/card-page.ts';
import { type Refusal, type Triage, triageCard, undoCard, undoOf } from './rules.ts';

/** Short enough that posting, which waits for the same lock, does not notice. */
export const CHUNK = 250;

export interface Target {
  id: string;
  seen?: number;
}

export interface Triaged {
  /** As it is now. */
  card: Card;
  /** Set if the card changed. */
  undo?: Undo;
  refusal?: Refusal;
}

export interface TriageScope {
  db: Database;
  wakeups: Wakeups;
  grant: Grant;
  /** Cards that changed after this version are refused as unseen. */
  version?: number;
  /** Occurrences seen, by id. These cards are judged by their count instead. */
  seen?: ReadonlyMap<string, number>;
}

export function triageBy(reader: Reader, action: TriageAction, until?: string): Triage {
  const at = new Date().toISOString();
  if (action === 'snooze' && until && until <= at) {
    throw new Problem(
      'bad-request',
      `until is in the past: it is now ${at}. A time without an offset is read as UTC.`,
    );
  }
  return { action, until, by: reader.name, at };
}

/** In one transaction. Cards that the reader cannot see are left out of the result. */
async function changeEach<Each extends Target>(
  { db, wakeups, grant }: TriageScope,
  targets: readonly Each[],
  mayReopen: boolean,
  change: (draft: Draft, card: StoredCard, target: Each) => StoredCard | Refusal,
): Promise<Triaged[]> {
  const results = await changeFeed(db, async (feed) => {
    const loaded = await feed.loadCards(targets.map(({ id }) => id));
    if (mayReopen) await feed.loadOpenCards(loaded);
    await loadAlarms(feed, loaded);
    const triaged = targets.flatMap((target): Triaged[] => {
      const card = feed.draft.get(target.id);
      if (!card || !allows(grant, card.fleet)) return [];
      const next = change(feed.draft, card, target);
      if (typeof next === 'string') return [{ card: toCard(card), refusal: next }];
      return [{ card: toCard(next), undo: next === card ? undefined : undoOf(card, next.version) }];
    });
    for (const before of loaded) {
      const { archived_at, triaged_by } = feed.draft.get(before.id) ?? before;
      if (archived_at && triaged_by) clearAlarm(feed.draft, before, archived_at, triaged_by);
    }
    return triaged;
  });
  if (results.some(({ undo }) => undo)) wakeups.publish('feed', null);
  return results;
}

export function triageCards(
  scope: TriageScope,
  targets: readonly Target[],
  triage: Triage,
): Promise<Triaged[]> {
  return changeEach(scope, targets, triage.action === 'unarchive', (draft, card, target) => {
    const seen = scope.seen?.get(card.id);
    if (seen === undefined && card.version > (scope.version ?? Infinity)) return 'unseen';
    return triageCard(draft, card, triage, seen ?? target.seen);
  });
}

export function undoCards(scope: TriageScope, undo: readonly Undo[], by: string): Promise<Triaged[]> {
  return changeEach(scope, undo, true, (draft, card, marks) => undoCard(draft, card, marks, by));
}

export function summarise(results: readonly Triaged[], asked: number): BulkResult & { undo: Undo[] } {
  const undo = results.flatMap((result) => result.undo ?? []);
  return { changed: undo.length, skipped: asked - results.filter(({ refusal }) => !refusal).length, undo };
}

/** Walks from newest to oldest, so a card that fires meanwhile moves behind the walk and is left alone. */
export async function triageMatching(
  scope: TriageScope,
  filter: Filter,
  triage: Triage,
): Promise<BulkResult> {
  const unread = filter.unread || triage.action === 'read';
  const total: BulkResult = { changed: 0, skipped: 0, undo: [] };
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
    const { changed, skipped, undo } = summarise(await triageCards(scope, targets, triage), targets.length);
    total.changed += changed;
    total.skipped += skipped;
    if (total.changed > MAX_UNDOABLE) total.undo = undefined;
    total.undo?.push(...undo);
    if (cards.length < CHUNK) return total;
    after = cards.at(-1);
  }
}
