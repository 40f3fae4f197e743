import type { StoredCard } from '@agent-center/contracts';
import { afterAlarmEnded, deadlinePaused, deadlineResumed } from '@agent-center/contracts/lifecycle';
import type { Database } from '../database.ts';
import { cardsWhere, hasIdIn } from '../feed/card-queries.ts';
import { changeFeed } from '../feed/change-feed.ts';
import { alarmGroupId, isAlarmGroup } from '../feed/groups.ts';
import { type Rows, select, sql, type Sql } from '../sql.ts';

const CHUNK = 500;

interface AgentChange {
  /** Nothing changes unless the agent is in this state, which another request may have ended meanwhile. */
  isRevoked: boolean;
  /** Which of its open cards `c` to change. */
  cards: Sql;
  next: (card: StoredCard) => StoredCard;
  /** The assignments to its own row. */
  set: Sql;
}

async function changeAgent(db: Database, slug: string, change: AgentChange): Promise<void> {
  const inState = sql`slug = ${slug} AND (revoked_at IS NOT NULL) = ${change.isRevoked}::boolean`;
  const agentQuery: Rows<{ id: string }> = sql`SELECT id FROM agents WHERE ${inState}`;
  const isWanted = sql`c.agent_id = (${agentQuery}) AND c.archived_at IS NULL AND (${change.cards})`;
  const cardsQuery: Rows<{ id: string }> = sql`SELECT c.id::text FROM cards c WHERE ${isWanted}`;
  const [[agent], cards] = await select(db, agentQuery, cardsQuery);
  if (!agent) return;
  do {
    const ids = cards.splice(0, CHUNK).map(({ id }) => id);
    await changeFeed(db, { agentIds: [agent.id] }, async (feed) => {
      for (const card of await feed.load(cardsWhere(sql`${hasIdIn(ids)} AND ${isWanted}`)))
        feed.draft.put(change.next(card));
      feed.writes.push(sql`UPDATE agents SET ${change.set} WHERE ${inState}`);
    });
  } while (cards.length > 0);
}

/** A revoked agent cannot post, so its alarms are archived and its deadlines are paused. */
export function pauseDeadlines(db: Database, slug: string, by: string): Promise<void> {
  const at = new Date().toISOString();
  return changeAgent(db, slug, {
    isRevoked: true,
    cards: sql`c.expected_by IS NOT NULL OR c.alarm_id IS NOT NULL OR starts_with(c.group_id, ${alarmGroupId()})`,
    next: (card) => (isAlarmGroup(card.group_id) ? afterAlarmEnded(card, { at, by }) : deadlinePaused(card)),
    set: sql`expected_by = NULL, alarm_id = NULL`,
  });
}

/** Gives a whole new period to each deadline that a revocation has paused. */
export function resumeDeadlines(db: Database, slug: string): Promise<void> {
  const now = new Date().toISOString();
  return changeAgent(db, slug, {
    isRevoked: false,
    cards: sql`c.expect_again_in IS NOT NULL AND c.expected_by IS NULL AND c.alarm_id IS NULL`,
    next: (card) => deadlineResumed(card, now),
    set: sql`expected_since = ${now}::timestamp, expected_by = CASE WHEN alarm_id IS NULL
      THEN coalesce(expected_by, ${now}::timestamp + make_interval(secs => expect_again_in)) END`,
  });
}
