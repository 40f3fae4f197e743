import type { Pipeline } from '../connections/pipeline.ts';
import type { Writer } from '../database.ts';
import { versionFloor } from '../epochs/with-versions.ts';
import { raw, type Rows, selectWhileLocked, setLocally, sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import { WHILE_LOCKED } from '../version-counters.ts';
import type { Reservation } from './draft.ts';

/** What a change to the feed needs, which it must say before it reads any card. */
export interface FeedScope {
  /** The agents whose cards it may change. An agent's row is the lock on all of its cards and runs. */
  agentIds: readonly string[];
  /** Only a change that opens cards or starts runs needs this: how many times it calls `put`, up to its last new one. */
  versions?: number;
  /** Whether Postgres is to cancel any of its statements that takes too long. */
  hasTimeLimit?: boolean;
}

export interface Locked extends Reservation {
  /** Whether any blocker is merged. While none is, no ask needs looking up among the merges. */
  has_merges: boolean;
  /** Whether any card has an owner or is getting one. While none has, no ask can inherit one. */
  has_owners: boolean;
}

/** The wait for a lock ends first, so that it is never mistaken for a slow message. */
const TIME_LIMITS = { lock_timeout: '4s', statement_timeout: '5s' };

/**
 * Locks the agents, in the order of their ids so that two writers cannot deadlock, and then reserves versions.
 *
 * A replica of version 1.0.0 locks the feed's counter alone, and then writes any card. The weak lock that is
 * taken on the counter here makes such a replica and this transaction wait for each other, and stops nobody else.
 */
export async function lockAgents(db: Writer, tx: Pipeline, scope: FeedScope): Promise<Locked> {
  const { agentIds, versions: count = 0, hasTimeLimit } = scope;
  const settings = setLocally({ ...WHILE_LOCKED, ...(hasTimeLimit && TIME_LIMITS) });
  const reserved: Rows<Omit<Locked, 'count'>> = sql`
    WITH counter AS MATERIALIZED (
      SELECT ${versionFloor(db, 'feed')} AS floor, ${raw(settings)} FROM clocks WHERE name = 'feed' FOR KEY SHARE
    ), locked AS MATERIALIZED (
      SELECT count(*) FROM unnest(${arrayText([...new Set(agentIds)].sort())}::uuid[]) wanted(id),
      LATERAL (SELECT FROM agents WHERE id = wanted.id AND EXISTS (SELECT FROM counter) FOR NO KEY UPDATE) agent
    )
    SELECT reserve_versions(${count}::int, floor) AS after, EXISTS (SELECT FROM merges) AS has_merges,
      (SELECT min(owner) FROM cards) IS NOT NULL OR EXISTS (SELECT FROM handovers) AS has_owners
    FROM counter, locked`;
  const [[row]] = await selectWhileLocked(tx, reserved);
  return { after: 0, has_merges: false, has_owners: false, ...row, count };
}
