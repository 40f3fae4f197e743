import type { BulkResult, BulkTriage, Card, TriageAction, Undo } from '@agent-center/contracts';
import { MAX_BULK_IDS, MAX_BULK_UNDO } from '@agent-center/contracts/bulk-limits';
import { triaged, undone } from '@agent-center/contracts/lifecycle';
import { api, hasStatus } from '../../api/client.ts';
import { seenVersion } from '../blockers/seen-version.ts';
import type { Summaries } from '../blockers/summaries.ts';
import { fetchSummaries } from '../blockers/use-summaries.ts';
import type { CardList } from '../list/card-list.ts';
import { assuming, type Prediction, publish } from '../list/changes.ts';
import { type BlockerRow, cardsOf, isBlockerRow, type Row } from '../list/rows.ts';
import { isWaiting } from '../rows/status.ts';
import { inOrder } from './in-order.ts';
import { filterOf, isAmong, type Matching } from './matching.ts';

/** As many counts as are sure to fit in one request's body. */
const MAX_SEEN = 2000;
const LARGE_ACTION_TIMEOUT_MS = 10 * 60_000;

export interface Request {
  action: TriageAction;
  until?: string;
  /** As the person saw them. */
  rows: readonly Row[];
  /** Where the rows are from. */
  list: CardList;
  summaries: Summaries;
  matching?: Matching;
}

/** With `error`, the counts are of what was done before it. */
export type Outcome = BulkResult & { error?: unknown };

const nothingDone = (): Outcome => ({ changed: 0, skipped: 0, undo: [] });

function addTo(total: Outcome, { changed, skipped, undo }: BulkResult): void {
  total.changed += changed;
  total.skipped += skipped;
  total.undo = undo && total.undo?.concat(undo);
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

/** The same rule that the server runs, except that only the server knows what it calls this person. */
function predictionFor({ action, until }: Request): Prediction {
  const at = new Date().toISOString();
  return (card) => triaged(card, { action, until, at, by: card.triaged_by });
}

function sendByIds({ action, until }: Request, cards: readonly Card[]): Promise<Outcome> {
  const bodyOf = (chunk: Card[]): BulkTriage => ({
    action,
    until,
    undoable: true,
    ids: chunk.map(({ id }) => id),
    seen: seenOf(chunk),
  });
  return sendAll(inChunks(cards, MAX_BULK_IDS).map(bodyOf));
}

/** The rows that stand for cards which are not loaded, and so cannot be sent as ids. */
export const partlyLoaded = ({ rows }: Request): BlockerRow[] =>
  rows.filter(isBlockerRow).filter(({ hasUnloaded }) => hasUnloaded);

/** Undefined if it is no longer a blocker. */
async function sendToRoute(
  { action, until, summaries }: Request,
  row: BlockerRow,
): Promise<BulkResult | undefined> {
  const { fleet } = summaries;
  const [latest] = await fetchSummaries([row.cause], fleet);
  if (!latest || action === 'unarchive' || action === 'wake') return undefined;
  try {
    const body = { action, until, fleet, version: seenVersion(row, latest), undoable: true };
    const signal = AbortSignal.timeout(LARGE_ACTION_TIMEOUT_MS);
    return (await api.call('POST /api/v1/blockers/:id/triage', { params: { id: row.cause }, body, signal }))
      .body;
  } catch (error) {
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
  return { ...loaded, changed: whole.changed + loaded.changed, skipped, undo };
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
  const { action, until, summaries, matching } = request;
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
    return causes.length > 0 ? summaries.assuming({ causes, action }, send) : send();
  }

  const { list, version } = matching;
  // A card that was only opened has a later version too, so these are judged by the count that they had.
  const changedOnScreen = cards
    .filter((card) => (list.get(card.id) ?? card).version > version)
    .slice(0, MAX_SEEN);
  const body = {
    action,
    until,
    undoable: true,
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
    undo.map((marks) => [marks.id, (card) => undone(card, marks, card.triaged_by)]),
  );
  return assuming(predictions, () => inOrder(() => sendAll(bodies)));
}
