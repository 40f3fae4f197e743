import { ProblemError } from '@agent-center/client';
import type { BulkResult, BulkTriage, Card, TriageAction, Undo } from '@agent-center/contracts';
import { MAX_BULK_IDS, MAX_BULK_UNDO } from '@agent-center/contracts/bulk-limits';
import {
  canEscalate,
  isOwnerAction,
  type OwnerAction,
  ownerChanged,
  triaged,
  undone,
} from '@agent-center/contracts/lifecycle';
import { api, hasStatus } from '../../api/client.ts';
import { ownName } from '../../session/session.ts';
import { seenVersion } from '../blockers/seen-version.ts';
import type { Summaries } from '../blockers/summaries.ts';
import { fetchSummaries } from '../blockers/use-summaries.ts';
import type { CardList } from '../list/card-list.ts';
import { assuming, type Prediction, publish } from '../list/changes.ts';
import { type BlockerRow, cardsOf, isBlockerRow, type Row } from '../list/rows.ts';
import { canHaveOwner } from '../owners/ownership.ts';
import { mayChange } from '../permissions.ts';
import { isWaiting } from '../rows/status.ts';
import { inOrder } from './in-order.ts';
import { filterOf, isAmong, type Matching } from './matching.ts';

/** As many counts as are sure to fit in one request's body. */
const MAX_SEEN = 2000;
const LARGE_ACTION_TIMEOUT_MS = 10 * 60_000;

export interface Request {
  action: TriageAction | OwnerAction;
  until?: string;
  /** Who is assigned. */
  to?: string;
  /** It also changes the owner of asks that somebody else has. */
  takesOver?: boolean;
  /** As the person saw them. */
  rows: readonly Row[];
  /** Where the rows are from. */
  list: CardList;
  summaries: Summaries;
  matching?: Matching;
}

/** With `error`, the counts are of what was done before it. */
export interface Outcome extends Omit<BulkResult, 'items'> {
  /** The cards that were sent by id, as they are now. */
  items: Card[];
  /** Who has a blocker that was refused for that reason. */
  owners: string[];
  error?: unknown;
}

const nothingDone = (): Outcome => ({ changed: 0, skipped: 0, undo: [], items: [], owners: [] });

function addTo(
  total: Outcome,
  { changed, skipped, undo, items = [], owners = [] }: BulkResult & Partial<Outcome>,
): void {
  total.changed += changed;
  total.skipped += skipped;
  total.undo = undo && total.undo?.concat(undo);
  total.items.push(...items);
  total.owners.push(...owners);
}

async function sendAll(bodies: BulkTriage[], signal?: AbortSignal): Promise<Outcome> {
  const total = nothingDone();
  try {
    for (const body of bodies) {
      const { body: result } = await api.call('POST /api/v1/notifications/bulk', { body, signal });
      addTo(total, result);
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

/** Who is to have the asks after a take, a release or an assignment. */
export const ownerAfter = ({ action, to }: Request): Card['owner'] =>
  action === 'release' ? null : (to ?? ownName.value ?? null);

/** The same rules that the server runs. */
function predictionFor(request: Request): Prediction {
  const { action, until, takesOver } = request;
  const common = { at: new Date().toISOString(), by: ownName.value ?? null };
  const change: Prediction = isOwnerAction(action)
    ? (card) => ownerChanged(card, { ...common, owner: ownerAfter(request), take_over: takesOver })
    : (card) => triaged(card, { ...common, action, until });
  return (card) => {
    const next = mayChange(card) ? change(card) : card;
    return typeof next === 'object' && next.escalation && !canEscalate(next)
      ? { ...next, escalation: null }
      : next;
  };
}

/** What every body of a request has, whichever cards it names. */
function fieldsOf({ action, until, to, takesOver }: Request): BulkTriage {
  return { action, until, to, take_over: takesOver || undefined, undoable: true };
}

function sendByIds(request: Request, cards: readonly Card[]): Promise<Outcome> {
  const suited = cards.filter(
    (card) => mayChange(card) && (!isOwnerAction(request.action) || canHaveOwner(card)),
  );
  const bodyOf = (chunk: Card[]): BulkTriage => ({
    ...fieldsOf(request),
    ids: chunk.map(({ id }) => id),
    seen: seenOf(chunk),
  });
  return sendAll(inChunks(suited, MAX_BULK_IDS).map(bodyOf));
}

/** The rows that stand for cards which are not loaded, and so cannot be sent as ids. */
export const partlyLoaded = ({ rows }: Request): BlockerRow[] =>
  rows.filter(isBlockerRow).filter(({ hasUnloaded }) => hasUnloaded);

/** Undefined if it is no longer a blocker. */
async function sendToRoute(request: Request, row: BlockerRow): Promise<Outcome | undefined> {
  const { action } = request;
  if (action === 'unarchive' || action === 'wake') return undefined;
  const body = { ...fieldsOf(request), action };
  // A blocker has one owner, so it changes hands as a whole, with its other fleets and its latest asks.
  if (!isOwnerAction(action)) {
    const { fleet } = request.summaries;
    const [latest] = await fetchSummaries([row.cause], fleet);
    if (!latest) return undefined;
    Object.assign(body, { fleet, version: seenVersion(row, latest) });
  }
  try {
    const signal = AbortSignal.timeout(LARGE_ACTION_TIMEOUT_MS);
    const reply = await api.call('POST /api/v1/blockers/:id/triage', {
      params: { id: row.cause },
      body,
      signal,
    });
    return { items: [], owners: [], ...reply.body };
  } catch (error) {
    const owner = error instanceof ProblemError && error.problem.owner;
    if (owner) return { ...nothingDone(), skipped: row.cards, owners: [owner] };
    if (hasStatus(error, 404)) return undefined;
    throw error;
  }
}

/**
 * The blocker's route lists no cards in its reply, so the loaded ones are then sent by id as well. That changes
 * none of them twice, and brings their new copies without fetching the list again.
 */
async function sendToBlocker(request: Request, row: BlockerRow): Promise<Outcome> {
  const whole = await sendToRoute(request, row);
  const loaded = await sendByIds(request, cardsOf([row]));
  if (!whole) return loaded;
  const skipped = Math.max(loaded.skipped, whole.skipped - loaded.changed);
  if (!skipped && (request.action === 'archive' || request.action === 'snooze'))
    request.list.stopSkipping(row.cause);
  const undo = loaded.undo && whole.undo?.concat(loaded.undo);
  return { ...loaded, changed: whole.changed + loaded.changed, skipped, undo, owners: whole.owners };
}

async function sendRows(request: Request): Promise<Outcome> {
  const blockers = partlyLoaded(request);
  const others = request.rows.filter((row) => !isBlockerRow(row) || !row.hasUnloaded);
  const total = await sendByIds(request, cardsOf(others));
  for (const row of blockers) {
    if (total.error) break;
    const outcome = await sendToBlocker(request, row).catch((error: unknown) => ({
      ...nothingDone(),
      error,
    }));
    addTo(total, outcome);
    total.error = outcome.error;
  }
  return total;
}

/** Shows the action at once, and takes it back if the server does not do it. */
export function sendTriage(request: Request): Promise<Outcome> {
  const { action, summaries, matching } = request;
  const cards = cardsOf(request.rows);
  const prediction = predictionFor(request);
  const predicted = (shown: readonly Card[]): Map<string, Prediction> =>
    new Map(shown.map(({ id }) => [id, prediction]));

  if (!matching) {
    const causes = partlyLoaded(request).map(({ cause }) => cause);
    const predictions = predicted(cards);
    const isInRow = (card: Card): boolean =>
      isWaiting(card) && card.fleet === (summaries.fleet ?? card.fleet);
    for (const cause of causes) predictions.set(cause, (card) => (isInRow(card) ? prediction(card) : card));
    const send = (): Promise<Outcome> => assuming(predictions, () => inOrder(() => sendRows(request)));
    return causes.length > 0
      ? summaries.assuming({ causes, action, owner: ownerAfter(request) }, send)
      : send();
  }

  const { list, version } = matching;
  // A card that was only opened has a later version too, so these are judged by the count that they had.
  const changedOnScreen = cards
    .filter((card) => (list.get(card.id) ?? card).version > version)
    .slice(0, MAX_SEEN);
  const body = {
    ...fieldsOf(request),
    filter: filterOf(matching),
    version,
    seen: seenOf(changedOnScreen),
  };
  // The reply lists no cards, so the prediction stays until the list has been fetched again.
  return assuming(predicted(list.rows.value.filter((card) => isAmong(matching, card))), async () => {
    const outcome = inOrder(() => sendAll([body], AbortSignal.timeout(LARGE_ACTION_TIMEOUT_MS)));
    await list.reload(outcome);
    return outcome;
  });
}

export function sendUndo(undo: readonly Undo[]): Promise<Outcome> {
  const bodies = inChunks(undo, MAX_BULK_UNDO).map((chunk) => ({ action: 'undo' as const, undo: chunk }));
  const predictions = new Map<string, Prediction>(
    undo.map((marks) => [marks.id, (card) => undone(card, marks, ownName.value ?? null)]),
  );
  return assuming(predictions, () => inOrder(() => sendAll(bodies)));
}
