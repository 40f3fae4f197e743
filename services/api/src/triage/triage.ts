import {
  type BulkFilter,
  type BulkResult,
  type Card,
  MAX_UNDOABLE,
  periodMatcherOf,
  statesIn,
  type StoredCard,
  toCard,
  type TriageAction,
  type Undo,
} from '@agent-center/contracts';
import { type TriageRefusal, type Triage, triaged, undone } from '@agent-center/contracts/lifecycle';
import { Problem } from '@agent-center/runtime';
import {
  allows,
  changeCards,
  chooseGroupId,
  type Database,
  type Draft,
  type Grant,
  groupsOfCard,
  listCards,
  sharedFleets,
  undoForLaterAsks,
} from '@agent-center/store';
import type { Reader } from '../access/identity.ts';
import { fleetsOfFormerOwners, isAsLeft, ownerUndoOf, undoOf } from './undo.ts';

/** Cards in one transaction. Their agents' posts wait for it, so it must be short. */
export const CHUNK = 250;

export interface Target {
  id: string;
  /** How many occurrences the person had in front of them. */
  seen?: number;
}

export interface Triaged {
  /** The card after the action. */
  card: Card;
  /** Set if the card changed. */
  undo?: Undo;
  refusal?: TriageRefusal;
}

export interface TriageScope {
  db: Database;
  grant: Grant;
  /** Cards that changed after this version are refused as unseen. */
  version?: number;
  /** Occurrences seen, by id. These cards are judged by their count, and not by `version`. */
  seen?: ReadonlyMap<string, number>;
  /** A card can leave a filter's period between being listed and being locked. It is then refused as unseen. */
  isInPeriod?: (card: StoredCard) => boolean;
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

/** An agent has one open card in a group, so an archived card cannot come back while a newer one is open. */
function reopensTakenGroup(draft: Draft, card: StoredCard, next: StoredCard): boolean {
  if (!card.archived_at || next.archived_at) return false;
  if (draft.openIn(card.agent_id, card.group_id)) return true;
  // The repeats of a card with no key can have gone to another group. A card there that has not fired since
  // was open beside this one, and must not stop an undo.
  const successor = draft.openIn(card.agent_id, chooseGroupId(draft, groupsOfCard(card)));
  return successor !== undefined && successor.last_seen_at > card.archived_at;
}

/** What an action did to a card. `after` is the same object as `before` if it changed nothing. */
interface Applied {
  before: StoredCard;
  after: StoredCard;
  refusal?: TriageRefusal;
  /** Whether the action itself changed the owner. A card that joins a blocker can also get one as it is saved. */
  isOwnerChange?: boolean;
}

function apply(draft: Draft, before: StoredCard, next: StoredCard | TriageRefusal): Applied {
  if (typeof next === 'string') return { before, after: before, refusal: next };
  if (reopensTakenGroup(draft, before, next)) return apply(draft, before, 'group-open');
  return {
    before,
    after: next === before ? before : draft.put(next),
    isOwnerChange: next.owner !== before.owner,
  };
}

function toTriaged({ before, after, refusal, isOwnerChange }: Applied): Triaged {
  const entryOf = isOwnerChange ? ownerUndoOf : undoOf;
  return { card: toCard(after), undo: after === before ? undefined : entryOf(before, after), refusal };
}

/** In one transaction. Cards that the reader cannot see are left out of the result. */
async function changeEach<Each extends Target>(
  { db, grant }: TriageScope,
  targets: readonly Each[],
  change: (card: StoredCard, target: Each) => StoredCard | TriageRefusal,
  isUndo = false,
): Promise<Applied[]> {
  const ids = targets.map(({ id }) => id);
  return changeCards(db, ids, async (loaded, feed) => {
    feed.isUndo = isUndo;
    const archived = loaded.filter(({ archived_at }) => archived_at);
    if (archived.length > 0) await feed.loadOpenCards([...archived, ...archived.map(groupsOfCard)]);
    return targets.flatMap((target) => {
      const card = feed.draft.get(target.id);
      return card && allows(grant, card.fleet) ? apply(feed.draft, card, change(card, target)) : [];
    });
  });
}

/** Whether the card has changed since the person saw it, so that acting on it could hide something new. */
function isUnseen(card: StoredCard, target: Target, { seen, version = Infinity }: TriageScope): boolean {
  const counted = seen?.get(card.id);
  if (counted !== undefined) return card.occurrences > counted;
  return card.version > version || card.occurrences > (target.seen ?? Infinity);
}

export async function triageCards(
  scope: TriageScope,
  targets: readonly Target[],
  triage: Triage,
): Promise<Triaged[]> {
  const applied = await changeEach(scope, targets, (card, target) =>
    isUnseen(card, target, scope) || scope.isInPeriod?.(card) === false ? 'unseen' : triaged(card, triage),
  );
  return applied.map(toTriaged);
}

/** Puts back what an action replaced, unless the card has changed since. */
export async function undoCards(scope: TriageScope, undo: readonly Undo[], by: string): Promise<Triaged[]> {
  const fleetsOf = await fleetsOfFormerOwners(scope.db, undo);
  const applied = await changeEach(
    scope,
    undo,
    (card, entry) =>
      isAsLeft(card, entry) && allows(fleetsOf(entry.owner), card.fleet) ? undone(card, entry, by) : 'unseen',
    true,
  );
  const versions = new Map(undo.map(({ id, version }) => [id, version]));
  const handovers = applied.flatMap(({ before, after: { id, cause, owner }, isOwnerChange }) => {
    if (!isOwnerChange || !cause) return [];
    const fleets = sharedFleets(scope.grant, fleetsOf(owner));
    return {
      cause,
      cardId: id,
      owner,
      by,
      fleets,
      undoneOwner: before.owner,
      version: versions.get(id) ?? before.version,
    };
  });
  await undoForLaterAsks(scope.db, handovers);
  return applied.map(toTriaged);
}

export function summarise(results: readonly Triaged[], asked: number): BulkResult & { undo: Undo[] } {
  const undo = results.flatMap((result) => result.undo ?? []);
  return { changed: undo.length, skipped: asked - results.filter(({ refusal }) => !refusal).length, undo };
}

/** Triages a list of any length. `readPage` gives the cards that come after the last one of the page before. */
export async function triagePages(
  scope: TriageScope,
  triage: Triage,
  readPage: (limit: number, after: Card | undefined) => Promise<Card[]>,
  exceptIds: ReadonlySet<string> = new Set(),
): Promise<BulkResult> {
  const total: BulkResult = { changed: 0, skipped: 0, undo: [] };
  for (let after: Card | undefined; ;) {
    const cards = await readPage(CHUNK, after);
    if (cards.length === 0) return total;
    const targets = cards.flatMap(({ id, occurrences }) =>
      exceptIds.has(id) ? [] : { id, seen: occurrences },
    );
    const { changed, skipped, undo } = summarise(await triageCards(scope, targets, triage), targets.length);
    total.changed += changed;
    total.skipped += skipped;
    if (total.changed > MAX_UNDOABLE) total.undo = undefined;
    total.undo?.push(...undo);
    if (cards.length < CHUNK) return total;
    after = cards.at(-1);
  }
}

/** Walks from newest to oldest, so a card that fires meanwhile moves behind the walk and is left alone. */
export function triageMatching(
  scope: TriageScope,
  { except_ids, except_causes, ...filter }: BulkFilter,
  triage: Triage,
): Promise<BulkResult> {
  const unread = filter.unread || triage.action === 'read';
  const query = {
    ...filter,
    unread,
    except_cause: except_causes,
    states: statesIn(filter),
    order: 'recent',
  } as const;
  return triagePages(
    { ...scope, isInPeriod: periodMatcherOf(filter) },
    triage,
    (limit, after) => listCards(scope.db, scope.grant, { ...query, limit, after }),
    new Set(except_ids),
  );
}
