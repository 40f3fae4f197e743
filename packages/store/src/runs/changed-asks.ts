import type { Database } from '../database.ts';
import { changeFeed } from '../feed/change-feed.ts';
import { type Rows, select, sql } from '../sql.ts';
import { arrayText, table } from '../table.ts';
import { RUNS_AT_ONCE } from './follow-runs.ts';
import { asksOfCard, RunAsks } from './run-asks.ts';
import { askStateOf } from './run-events.ts';

// A trigger records each ask that ends or comes back without all of its runs following. That happens if it has very
// many, or if a replica of an older release changed it.

const CARDS_AT_ONCE = 100;

/** Makes some runs follow their asks, and returns true if there may be more. The asks take turns. */
export async function followChangedAsks(db: Database): Promise<boolean> {
  const next: Rows<{ card_id: string; agent_id: string }> = sql`
    SELECT card_id::text, agent_id FROM changed_asks ORDER BY due_at LIMIT ${CARDS_AT_ONCE}`;
  const [found] = await select(db, next);
  if (found.length === 0) return false;
  const ids = found.map(({ card_id }) => card_id);
  const share = Math.floor(RUNS_AT_ONCE / found.length);

  return changeFeed(
    db,
    { agentIds: found.map(({ agent_id }) => agent_id), hasTimeLimit: true },
    async (feed) => {
      const asks = new RunAsks(feed);
      const rows = sql`
      SELECT a.* FROM changed_asks wanted, ${asksOfCard(sql`wanted.after_run`, share)}
        WHERE wanted.card_id = ANY(${arrayText(ids)}::bigint[])`;
      const [loaded] = await Promise.all([asks.load(rows, ids.length), feed.loadCards(ids)]);
      const now = new Date().toISOString();
      for (const id of ids) asks.follow(askStateOf(id, feed.draft.get(id)), now);

      const unfinished = ids.flatMap((card_id) => {
        const runs = loaded.flatMap((ask) => (ask.card_id === card_id ? Number(ask.run) : []));
        return runs.length === share ? { card_id, after_run: Math.max(...runs) } : [];
      });
      const finished = ids.filter((id) => !unfinished.some(({ card_id }) => card_id === id));
      feed.writes.push(
        ...asks.writes,
        sql`DELETE FROM changed_asks WHERE card_id = ANY(${arrayText(finished)}::bigint[])`,
        sql`UPDATE changed_asks SET after_run = reached.after_run, due_at = now() AT TIME ZONE 'UTC'
        FROM ${table(unfinished, { card_id: 'bigint', after_run: 'bigint' })} reached
        WHERE changed_asks.card_id = reached.card_id`,
      );
      return found.length === CARDS_AT_ONCE || unfinished.length > 0;
    },
  );
}
