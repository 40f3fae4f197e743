import type { Agent, AgentIdentity, StoredCard } from '@agent-center/contracts';
import { secondsAfter } from '@agent-center/contracts/lifecycle';
import { QUEUE_FLEETS } from '../agents/lanes.ts';
import { auditEntry } from '../audit.ts';
import { AGENT_COLUMNS } from '../credentials/agents.ts';
import type { Database } from '../database.ts';
import { cardsWhere, hasIdIn } from '../feed/card-queries.ts';
import { changeFeed } from '../feed/change-feed.ts';
import type { FeedChange } from '../feed/feed-change.ts';
import { iso, type Rows, select, sql, type Sql } from '../sql.ts';
import { arrayText, table } from '../table.ts';

const CHUNK = 200;

export interface ExpectedAgent extends AgentIdentity {
  last_seen_at: string | null;
  /** @neverNull An agent has a deadline only while it has this interval. */
  expect_again_in: number;
  /** @neverNull Agents are picked by this time. */
  expected_by: string;
}

export interface DeadlineOwner {
  id: string;
  is_revoked: boolean;
  /** When it was added, or last got a token or a standing deadline. Its silence before that is not counted. */
  expected_since: string;
  /** @neverNull Its posts are queued in these: its own fleet and, just after a move, the one that it has left. */
  queue_fleets: string[];
}

export interface AgentDeadline {
  id: string;
  expected_by: string | null;
  alarm_id: string | null;
}

export function deadlineOwners(agentIds: readonly string[]): Rows<DeadlineOwner> {
  return sql`
    SELECT id, revoked_at IS NOT NULL AS is_revoked, ${iso('coalesce(expected_since, created_at)')} AS expected_since,
      ${QUEUE_FLEETS} AS queue_fleets
    FROM agents a WHERE id = ANY(${arrayText(agentIds)}::uuid[])`;
}

/** The earliest deadline of any card or agent. */
export async function nextDeadline(db: Database): Promise<string | null> {
  const first: Rows<{ at: string | null }> = sql`
    SELECT ${iso('least((SELECT min(expected_by) FROM cards), (SELECT min(expected_by) FROM agents))')} AS at`;
  return (await select(db, first))[0][0]?.at ?? null;
}

/** The cards and the agents whose deadline has come due. */
export interface Overdue {
  cards: StoredCard[];
  agents: ExpectedAgent[];
  /** Those agents, and the agents of those cards, by id. */
  owners: Map<string, DeadlineOwner>;
}

/** How far posts have been applied: up to `time`, except in the fleets that are further behind. */
export interface AppliedUntil {
  time: string;
  behind: { fleet: string; time: string }[];
}

/**
 * Lets `judge` change a chunk of the cards and of the agents whose deadline is no later than their fleet's posts
 * have been applied. Returns false if there were none.
 */
export async function changeOverdue(
  db: Database,
  { time: by, behind }: AppliedUntil,
  judge: (overdue: Overdue, feed: FeedChange) => Promise<void>,
): Promise<boolean> {
  const firstDue = (agentId: Sql): Sql => sql`
    expected_by <= ${by}::timestamp AND NOT EXISTS (
      SELECT FROM ${table(behind, { fleet: 'text', time: 'timestamp' })} behind
      WHERE behind.time < due.expected_by
        AND behind.fleet = ANY((SELECT ${QUEUE_FLEETS} FROM agents a WHERE a.id = ${agentId})::text[]))
    ORDER BY expected_by LIMIT ${CHUNK}`;
  const cardsDue: Rows<{ id: string; agent_id: string }> = sql`
    SELECT id::text, agent_id FROM cards due WHERE ${firstDue(sql`due.agent_id`)}`;
  const agentsDue: Rows<{ id: string }> = sql`SELECT id FROM agents due WHERE ${firstDue(sql`due.id`)}`;
  const [cards, agents] = await select(db, cardsDue, agentsDue);
  if (cards.length + agents.length === 0) return false;
  const [cardIds, agentIds] = [cards.map(({ id }) => id), agents.map(({ id }) => id)];

  const scope = {
    agentIds: [...agentIds, ...cards.map(({ agent_id }) => agent_id)],
    // A card's deadline changes both the card and its alarm.
    versions: 2 * cards.length + agents.length,
  };
  await changeFeed(db, scope, async (feed) => {
    // Read again under the locks, because a post or another worker may have moved a deadline.
    const stillDue: Rows<ExpectedAgent> = sql`
      SELECT id, name, slug, fleet, ${iso('last_seen_at')} AS last_seen_at,
        expect_again_in, ${iso('expected_by')} AS expected_by
      FROM agents a WHERE id = ANY(${arrayText(agentIds)}::uuid[]) AND a.expected_by <= ${by}::timestamp
      ORDER BY a.expected_by`;
    const [agents, owners, cards] = await feed.read(
      stillDue,
      deadlineOwners(scope.agentIds),
      cardsWhere(sql`${hasIdIn(cardIds)} AND c.expected_by <= ${by}::timestamp ORDER BY c.expected_by`),
    );
    feed.draft.load(cards);
    await judge({ cards, agents, owners: new Map(owners.map((owner) => [owner.id, owner])) }, feed);
  });
  return true;
}

export function recordAgentDeadlines(feed: FeedChange, deadlines: readonly AgentDeadline[]): void {
  const moved = table(deadlines, { id: 'uuid', expected_by: 'timestamp', alarm_id: 'bigint' });
  feed.writes.push(sql`
    UPDATE agents SET expected_by = moved.expected_by, alarm_id = moved.alarm_id
    FROM ${moved} moved WHERE agents.id = moved.id`);
}

/**
 * Sets how often an agent must post, counting from now, or removes its deadline if `seconds` is null. Either
 * ends the agent's alarm. Returns undefined if there is no such agent.
 */
export async function setStandingDeadline(
  db: Database,
  slug: string,
  seconds: number | null,
  by: string,
): Promise<Agent | undefined> {
  const known = await db.agent.findUnique({ where: { slug }, select: { id: true } });
  if (!known) return undefined;
  return changeFeed(db, { agentIds: [known.id] }, async (feed) => {
    const bySlug: Rows<Agent & Pick<AgentDeadline, 'alarm_id'>> =
      sql`SELECT ${AGENT_COLUMNS}, alarm_id::text FROM agents WHERE slug = ${slug}`;
    const [[found]] = await feed.read(bySlug);
    if (!found) return undefined;

    const now = new Date().toISOString();
    const { alarm_id, ...agent } = found;
    if (alarm_id) feed.draft.alarmEnds.push({ alarm_id, at: now, by });
    feed.writes.push(
      sql`UPDATE agents SET expect_again_in = ${seconds}::int, alarm_id = NULL, expected_since = ${now}::timestamp,
        expected_by = ${seconds && !agent.revoked_at ? secondsAfter(now, seconds) : null}::timestamp WHERE slug = ${slug}`,
      auditEntry({
        by,
        action: 'agent.expect',
        target: slug,
        detail: { expect_again_in: seconds },
        fleets: [agent.fleet],
      }),
    );
    return { ...agent, expect_again_in: seconds };
  });
}
