import type { AgentIdentity } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { changeFeed } from '../feed/change-feed.ts';
import type { FeedChange } from '../feed/feed-change.ts';
import { iso, type Rows, select, sql, type Sql } from '../sql.ts';
import { arrayText, insertInto, table } from '../table.ts';

const CHUNK = 200;

/** Longer than a limit's minute, so that a sender which is refused at the end of each minute keeps one card. */
const QUIET_MS = 120_000;

/** From the least grave to refuse to the gravest, since posts may be asks. A throttle names its gravest. */
export const THROTTLE_UNITS = ['signals', 'reports', 'posts'] as const;

/** What a rate limit has refused of a fleet or of an agent. */
export interface Throttle {
  scope: 'fleet' | 'agent';
  /** The fleet's name, or the agent's id. */
  subject: string;
  /** The agent that was refused first. The card is one of its own. */
  agent_id: string;
  unit: (typeof THROTTLE_UNITS)[number];
  per_minute: number;
  refused: number;
  since: string;
  /** When the limit lets it send again. */
  until: string;
}

/** A throttle whose card is to be raised or, if it has ended, resolved. */
export interface DueThrottle extends Omit<Throttle, 'refused' | 'since' | 'until'> {
  card_id: string | null;
  /** Null if the throttle has ended. */
  agent: AgentIdentity | null;
}

const KEY = { scope: 'text', subject: 'text' };

/** Reports are stored as posts with a mark, because an older worker has words only for posts and signals. */
const unitOf = (row: Sql): Sql => sql`CASE WHEN ${row}.is_of_reports THEN 'reports' ELSE ${row}.unit END`;

const gravityOf = (row: Sql): Sql =>
  sql`array_position(${arrayText(THROTTLE_UNITS)}::text[], ${unitOf(row)})`;

/**
 * Every replica adds to the same row, which is what makes one card. The order keeps two from deadlocking. A card is
 * raised again once something graver is refused too.
 */
export async function recordThrottles(db: Database, throttles: readonly Throttle[]): Promise<void> {
  const insert = insertInto('throttles', throttles, {
    ...KEY,
    agent_id: 'uuid',
    unit: ['text', ({ unit }) => (unit === 'reports' ? 'posts' : unit)],
    is_of_reports: ['boolean', ({ unit }) => String(unit === 'reports')],
    per_minute: 'bigint',
    refused: 'bigint',
    since: 'timestamp',
    until: 'timestamp',
  });
  const isGraver = sql`${gravityOf(sql`excluded`)} > ${gravityOf(sql`throttles`)}`;
  await db.$executeRaw`${insert} ORDER BY scope, subject COLLATE "C" ON CONFLICT (scope, subject) DO UPDATE
    SET refused = throttles.refused + excluded.refused, until = excluded.until,
      unit = CASE WHEN ${isGraver} THEN excluded.unit ELSE throttles.unit END,
      is_of_reports = CASE WHEN ${isGraver} THEN excluded.is_of_reports ELSE throttles.is_of_reports END,
      per_minute = CASE WHEN ${isGraver} THEN excluded.per_minute ELSE throttles.per_minute END,
      card_id = CASE WHEN ${isGraver} THEN NULL ELSE throttles.card_id END`;
}

export const THROTTLED_FLEETS: Rows<{ fleet: string; since: string; until: string }> = sql`
  SELECT subject AS fleet, ${iso('since')} AS since, ${iso('until')} AS until FROM throttles WHERE scope = 'fleet'`;

/** One also ends when its agent is revoked or leaves the fleet. If others are still refused, a new one begins. */
function dueThrottles(now: Date, rest: Sql): Rows<DueThrottle> {
  const quietSince = new Date(now.getTime() - QUIET_MS).toISOString();
  return sql`
    SELECT t.scope, t.subject, t.agent_id, ${unitOf(sql`t`)} AS unit, t.per_minute, t.card_id::text,
      to_json(agent) AS agent
    FROM throttles t LEFT JOIN LATERAL (
      SELECT id, name, slug, fleet FROM agents
      WHERE id = t.agent_id AND revoked_at IS NULL AND (t.scope = 'agent' OR fleet = t.subject)
        AND (t.card_id IS NULL OR t.until > ${quietSince}::timestamp)
    ) agent ON true
    WHERE (t.card_id IS NULL OR agent.id IS NULL) ${rest}`;
}

/**
 * Lets `raise` open or resolve the cards of a chunk of throttles, and returns false if none was due. `raise` returns
 * those that it gave a card. The agents' locks keep two workers from raising one twice.
 */
export async function changeDueThrottles(
  db: Database,
  now: Date,
  raise: (due: DueThrottle[], feed: FeedChange) => Promise<DueThrottle[]>,
): Promise<boolean> {
  const [found] = await select(db, dueThrottles(now, sql`ORDER BY t.since LIMIT ${CHUNK}`));
  if (found.length === 0) return false;

  const scope = { agentIds: found.map(({ agent_id }) => agent_id), versions: found.length };
  await changeFeed(db, scope, async (feed) => {
    const stillDue = sql`
      AND (t.scope, t.subject, t.agent_id) IN ${table(found, { ...KEY, agent_id: 'uuid' })}
      ORDER BY t.scope, t.subject FOR UPDATE OF t`;
    const [due] = await feed.read(dueThrottles(now, stillDue));
    const raised = table(await raise(due, feed), { ...KEY, card_id: 'bigint' });
    const ended = due.filter(({ agent }) => !agent);
    feed.writes.push(
      sql`UPDATE throttles t SET card_id = raised.card_id FROM ${raised} raised
        WHERE t.scope = raised.scope AND t.subject = raised.subject`,
      sql`DELETE FROM throttles WHERE (scope, subject) IN ${table(ended, KEY)}`,
    );
  });
  return true;
}
