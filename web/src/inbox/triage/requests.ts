import type { BulkResult, BulkTriage, Card, TriageAction, Undo } from '@agent-center/contracts';
import { MAX_BULK_IDS, MAX_BULK_UNDO } from '@agent-center/contracts/bulk-limits';
import { api } from '../../api/client.ts';
import type { CardList } from '../list/card-list.ts';
import { assuming, publish } from '../list/changes.ts';

/** As many counts as are sure to fit in one request's body. */
const MAX_SEEN = 2000;
const MATCHING_TIMEOUT_MS = 10 * 60_000;

/** Every card of a list, loaded or not, as of one version of the feed. */
export interface Matching {
  list: CardList;
  version: number;
}

export interface Request {
  action: TriageAction;
  until?: string;
  /** As the person saw them. */
  cards: readonly Card[];
  matching?: Matching;
}

/** With `error`, the counts are of what was done before it. */
export type Outcome = BulkResult & { error?: unknown };

let lastSent: Promise<unknown> = Promise.resolve();

/** Actions reach the server in the order in which they were taken. */
function inTurn(send: () => Promise<Outcome>): Promise<Outcome> {
  const outcome = lastSent.then(send);
  lastSent = outcome;
  return outcome;
}

async function sendAll(bodies: BulkTriage[], signal?: AbortSignal): Promise<Outcome> {
  const total: Outcome = { changed: 0, skipped: 0, undo: [] };
  try {
    for (const body of bodies) {
      const { body: result } = await api.call('POST /api/v1/notifications/bulk', { body, signal });
      total.changed += result.changed;
      total.skipped += result.skipped;
      total.undo = result.undo && total.undo?.concat(result.undo);
      publish(result.items ?? []);
    }
    return total;
  } catch (error) {
    return { ...total, error };
  }
}

function inChunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) =>
    items.slice(n * size, (n + 1) * size),
  );
}

const seenOf = (cards: readonly Card[]): Record<string, number> =>
  Object.fromEntries(cards.map(({ id, occurrences }) => [id, occurrences]));

function patchFor({ action, until }: Request): Partial<Card> {
  const now = new Date().toISOString();
  const read = { read_at: now, regressed_at: null };
  return {
    read,
    unread: { read_at: null },
    archive: { ...read, archived_at: now, snoozed_until: null },
    unarchive: { archived_at: null },
    snooze: { snoozed_until: until },
    wake: { snoozed_until: null },
  }[action];
}

/** Shows the action at once, and takes it back if the server does not do it. */
export function sendTriage(request: Request): Promise<Outcome> {
  const { action, until, cards, matching } = request;
  const common = { action, until, undoable: true };
  const patch = patchFor(request);
  const patching = (shown: readonly Card[]): Map<string, Partial<Card>> =>
    new Map(shown.map(({ id }) => [id, patch]));

  if (!matching) {
    const bodies = inChunks(cards, MAX_BULK_IDS).map((chunk) => ({
      ...common,
      ids: chunk.map(({ id }) => id),
      seen: seenOf(chunk),
    }));
    return assuming(patching(cards), () => inTurn(() => sendAll(bodies)));
  }

  const { list, version } = matching;
  const changedOnScreen = cards.filter((card) => card.version > version).slice(0, MAX_SEEN);
  const body = { ...common, filter: list.query.filter, version, seen: seenOf(changedOnScreen) };
  // The reply lists no cards, so the patch stays until the list has been fetched again.
  return assuming(patching(list.rows.value), async () => {
    const outcome = inTurn(() => sendAll([body], AbortSignal.timeout(MATCHING_TIMEOUT_MS)));
    await list.reload(outcome);
    return outcome;
  });
}

export function sendUndo(undo: readonly Undo[]): Promise<Outcome> {
  const bodies = inChunks(undo, MAX_BULK_UNDO).map((chunk) => ({ action: 'undo' as const, undo: chunk }));
  const patches = new Map(undo.map(({ id, version, ...marks }) => [id, marks]));
  return assuming(patches, () => inTurn(() => sendAll(bodies)));
}
