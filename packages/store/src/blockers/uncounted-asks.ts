import type { StoredCard } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { withVersions } from '../epochs/with-versions.ts';
import { cardsWhere, hasIdIn } from '../feed/card-queries.ts';
import { updateCards } from '../feed/card-writes.ts';
import { changeCardsWhere } from '../feed/change-cards.ts';
import { moveFacetCounts } from '../feed/facet-counts.ts';
import { lockAgents } from '../feed/lock-agents.ts';
import { execute, raw, type Rows, select, selectWhileLocked, sql } from '../sql.ts';
import { saveWaitingAsks } from './blocker-writes.ts';
import { countAsks } from './count-asks.ts';
import { countingOf } from './waiting-ask.ts';

// Version 1.0.0 knows no causes. This counts the asks that it stored, and those that it changes during an upgrade.

const CHUNK = 250;

/** The condition of the index `cards_uncounted`. */
const IS_UNCOUNTED = raw(`(c.shelf BETWEEN 100 AND 199 OR c.counted_bucket IS NOT NULL)
  AND (c.counted_bucket IS DISTINCT FROM c.shelf OR c.counted_occurrences IS DISTINCT FROM c.occurrences)`);

/** Whether readers hold a cause or a name that is no longer the card's, so that they need a new version of it. */
function isOutdated(card: StoredCard): boolean {
  const { cause, blocked_on } = countingOf(card, card);
  return card.cause !== null && (cause !== card.cause || blocked_on !== card.blocked_on);
}

/** Counts cards as they are, and leaves their versions alone. It returns the ids of those that need more than that. */
function countUnchanged(db: Database, found: readonly { id: string; agent_id: string }[]): Promise<string[]> {
  return withVersions(db, 'feed', async (tx, lockCounter) => {
    const [, [cards]] = await Promise.all([
      lockAgents(db, tx, { agentIds: found.map(({ agent_id }) => agent_id), hasTimeLimit: true }),
      selectWhileLocked(tx, cardsWhere(sql`${hasIdIn(found.map(({ id }) => id))}`)),
    ]);
    const outdated = new Set(cards.filter(isOutdated));
    const changes = cards
      .filter((card) => !outdated.has(card))
      .map((before) => ({ before, after: { ...before, ...countingOf(before, before) } }))
      .filter(
        ({ before, after }) =>
          before.counted_bucket !== after.counted_bucket ||
          before.counted_occurrences !== after.counted_occurrences,
      );
    void execute(tx, [updateCards(changes), ...saveWaitingAsks(changes)]);
    const [versions, finishCounting] = await Promise.all([lockCounter(), countAsks(tx, changes)]);
    const { writes, totals } = finishCounting(versions.after);
    void execute(tx, [...writes, ...moveFacetCounts([], totals)]);
    return [...outdated].map(({ id }) => id);
  });
}

/** Counts some of the uncounted asks, oldest first. Returns true if there may be more. */
export async function countOlderAsks(db: Database): Promise<boolean> {
  const uncounted: Rows<{ id: string; agent_id: string }> = sql`
    SELECT c.id::text, c.agent_id FROM cards c WHERE ${IS_UNCOUNTED} ORDER BY c.id LIMIT ${raw(String(CHUNK))}`;
  const [found] = await select(db, uncounted);
  if (found.length === 0) return false;
  const outdated = await countUnchanged(db, found);
  if (outdated.length > 0) {
    await changeCardsWhere(db, sql`${hasIdIn(outdated)} AND ${IS_UNCOUNTED}`, (cards, { draft }) => {
      for (const card of cards) draft.put(card);
    });
  }
  return found.length === CHUNK;
}
