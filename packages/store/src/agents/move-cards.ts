import { STATES } from '@agent-center/contracts';
import { afterAgentMoved } from '@agent-center/contracts/lifecycle';
import type { Database } from '../database.ts';
import { OPEN_ASKS } from '../feed/buckets.ts';
import { changeFeed } from '../feed/change-feed.ts';
import { ALL_FLEETS } from '../feed/facet-counts.ts';
import type { FeedChange } from '../feed/feed-change.ts';
import { loadRulebook } from '../rules/rules.ts';
import { iso, type Rows, select, sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import { findStrayRuns, moveRuns } from './move-runs.ts';

// A move walks the agent's cards in the order of their index, a chunk at a time, and stores how far it has come. A
// card that changes meanwhile can slip behind that place, so the walk goes round until the counts show none left.

const CHUNK = 250;

/** A worker that dies with a change holds it up for this long. */
const CLAIM_MS = 5000;

interface Position {
  shelf: number;
  /** @neverNull Every card has fired. */
  at: string;
  id: string;
}

const startOf = (shelf: number): Position => ({ shelf, at: '-infinity', id: '0' });

/** Someone may be waiting on an open ask, so those go first. */
const FIRST_POSITION = startOf(Math.min(...OPEN_ASKS));

interface PendingChange {
  fleet: string;
  by: string;
  is_renamed: boolean;
  position: Position | null;
  /** @neverNull No counts make 0. */
  cards_left: number;
}

function pendingChangeOf(agentId: string): Rows<PendingChange> {
  return sql`
    SELECT a.fleet, p.by, p.is_renamed, p.position, (
      SELECT coalesce(sum(CASE WHEN scope = ${ALL_FLEETS} THEN count ELSE -count END), 0)::int FROM facet_counts
      WHERE scope = ANY(ARRAY[${ALL_FLEETS}, a.fleet]) AND state = ANY(${arrayText(STATES)}::text[])
        AND dimension = 'agents' AND value = a.slug
    ) AS cards_left
    FROM agent_changes p JOIN agents a ON a.id = p.agent_id WHERE p.agent_id = ${agentId}::uuid`;
}

function cardsAfter(agentId: string, { shelf, at, id }: Position): Rows<Position & { fleet: string }> {
  return sql`
    SELECT c.shelf, ${iso('c.last_seen_at')} AS at, c.id::text, c.fleet FROM cards c
    WHERE c.agent_id = ${agentId}::uuid
      AND (c.shelf, c.last_seen_at, c.id) > (${shelf}::smallint, ${at}::timestamp, ${id}::bigint)
    ORDER BY c.agent_id, c.shelf, c.last_seen_at, c.id LIMIT ${CHUNK}`;
}

async function moveChunk(
  feed: FeedChange,
  agentId: string,
  { fleet, position }: PendingChange,
): Promise<{ moved: number; next: Position }> {
  const [walked] = await feed.read(cardsAfter(agentId, position ?? FIRST_POSITION));
  const cards = await feed.loadCards(walked.filter((card) => card.fleet !== fleet).map(({ id }) => id));
  const [rulebook, now] = [await loadRulebook(feed), new Date().toISOString()];
  for (const card of cards) feed.draft.put(afterAgentMoved(card, rulebook, now));
  const { shelf, at, id } = walked[CHUNK - 1] ?? startOf(0);
  return { moved: cards.length, next: { shelf, at, id } };
}

export interface ChangeProgress {
  /** How many of the agent's cards are still in other fleets. */
  cardsLeft: number;
  isDone: boolean;
}

/** Brings a chunk of a renamed or moved agent's cards and runs up to date. */
export async function followAgentChange(db: Database, agentId: string): Promise<ChangeProgress> {
  const strays = await findStrayRuns(db, agentId);
  return changeFeed(db, { agentIds: [agentId] }, async (feed) => {
    const [[change]] = await feed.read(pendingChangeOf(agentId));
    // Cards take their agent's name as they are read, so only the readers who hold some need to be told.
    if (change?.is_renamed) feed.draft.resetStreams(change.fleet);
    feed.actor = change?.by;
    const chunk = change && change.cards_left > 0 ? await moveChunk(feed, agentId, change) : undefined;
    const cardsLeft = (change?.cards_left ?? 0) - (chunk?.moved ?? 0);
    // The agent may have been moved again since its runs were looked at.
    const runs = change?.fleet === strays?.fleet ? strays : undefined;
    if (runs) moveRuns(feed, runs);
    const isDone = !change || (cardsLeft <= 0 && Boolean(runs?.areAll));
    const position = { ...(chunk?.next ?? FIRST_POSITION), run: runs?.next };
    feed.writes.push(
      isDone
        ? sql`DELETE FROM agent_changes WHERE agent_id = ${agentId}::uuid`
        : sql`UPDATE agent_changes SET is_renamed = false, position = ${JSON.stringify(position)}::json
            WHERE agent_id = ${agentId}::uuid`,
    );
    return { cardsLeft, isDone };
  });
}

/** Takes the change that has waited longest away from the other workers, and returns its agent's id. */
export async function claimAgentChange(db: Database, now: Date): Promise<string | undefined> {
  const claimed: Rows<{ agent_id: string }> = sql`
    UPDATE agent_changes SET due_at = ${new Date(now.getTime() + CLAIM_MS).toISOString()}::timestamp
    WHERE agent_id = (
      SELECT agent_id FROM agent_changes WHERE due_at <= ${now.toISOString()}::timestamp
      ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED
    ) RETURNING agent_id`;
  return (await select(db, claimed))[0][0]?.agent_id;
}

/** Gives a claim up. The change goes behind all that are due before `dueAt`. */
export async function releaseAgentChange(db: Database, agentId: string, dueAt: Date): Promise<void> {
  await db.agentChange.updateMany({ where: { agent_id: agentId }, data: { due_at: dueAt } });
}
