import type { AgentIdentity, Card, Fire, Message, Post, Result, SetAside } from '@agent-center/contracts';
import type { Rulebook } from '@agent-center/contracts/lifecycle';
import type { Database } from '../database.ts';
import { openCardsFor } from '../feed/card-queries.ts';
import type { FeedChange } from '../feed/feed-change.ts';
import type { PostGroups } from '../feed/groups.ts';
import { RULES_REVISION } from '../rules/revision.ts';
import { loadRulebook } from '../rules/rules.ts';
import { type RunKey, runsNamed } from '../runs/run-columns.ts';
import { type Rows, sql, type Sql } from '../sql.ts';
import { arrayText, insertInto, table } from '../table.ts';

export interface StoredReceipt {
  id: string;
  agent_id: string;
  /** Only on the receipt of the fire that first used the key. */
  idempotency_key?: string | null;
  result: Result;
  card_id?: string | null;
}

export interface NewOccurrence {
  card_id: string;
  number: number;
  seen_at: string;
  payload: Post;
}

export interface Sender extends AgentIdentity {
  /** The alarm that was raised when it missed its standing deadline. */
  alarm_id: string | null;
  /** True if the server's own watch of Kubernetes Jobs reports for it. */
  is_job_watch: boolean;
}

/** What a batch of messages needs besides its cards. */
export interface BatchContext {
  agents: Sender[];
  rulebook: Rulebook;
  /** The messages' own receipts, if they were applied before, and the receipts that own their idempotency keys. */
  receipts: StoredReceipt[];
  /** Those of the messages that were set aside before, and are not being replayed. */
  setAside: Pick<SetAside, 'id' | 'reason'>[];
}

/** What a batch writes besides its cards. */
export interface BatchRecords {
  receipts: StoredReceipt[];
  occurrences: NewOccurrence[];
  /** By agent, the last message that shows it to be alive. */
  lastSeen: Map<string, Message>;
}

const RECEIPT_COLUMNS = sql`id, agent_id, idempotency_key, result, card_id::text`;

function receiptsOf(messages: readonly Message[]): Rows<StoredReceipt> {
  const wanted = table(messages, { id: 'uuid', agent_id: 'uuid', idempotency_key: 'text' });
  return sql`
    SELECT receipt.* FROM ${wanted} wanted, LATERAL (
      SELECT ${RECEIPT_COLUMNS} FROM receipts WHERE id = wanted.id
      UNION ALL
      SELECT ${RECEIPT_COLUMNS} FROM receipts WHERE agent_id = wanted.agent_id AND idempotency_key = wanted.idempotency_key
      LIMIT 1
    ) receipt`;
}

function setAsideAmong(messages: readonly Message[]): Rows<Pick<SetAside, 'id' | 'reason'>> {
  const ids = messages.flatMap(({ id, replay }) => (replay ? [] : id));
  return sql`SELECT id, reason FROM set_aside_messages WHERE id = ANY(${arrayText(ids)}::uuid[])`;
}

function sendersOf(messages: readonly Message[]): Rows<Sender> {
  const ids = [...new Set(messages.map(({ agent_id }) => agent_id))];
  return sql`
    SELECT id, name, slug, fleet, alarm_id::text, starts_with(binding, 'job-watch:') IS TRUE AS is_job_watch
    FROM agents WHERE id = ANY(${arrayText(ids)}::uuid[])`;
}

/** One write for each agent in a batch, however much it sent. An agent that had missed its deadline gets a new one. */
function markSendersSeen(latest: readonly Message[]): Sql {
  return sql`
    UPDATE agents SET last_seen_at = greatest(last_seen_at, seen.at), alarm_id = NULL,
      expected_by = coalesce(expected_by, seen.at + make_interval(secs => expect_again_in))
    FROM ${table(latest, { agent_id: 'uuid', at: 'timestamp' })} seen WHERE agents.id = seen.agent_id`;
}

function runKeyOf(message: Message): RunKey | [] {
  if (message.kind === 'resolve' || message.kind === 'spans') return [];
  const { run_id } = message.kind === 'run' ? message.report : message.post;
  return run_id === undefined ? [] : { agent_id: message.agent_id, run_id };
}

/** It is a statement of its own in the same round trip, so that a batch with no runs sends nothing for them. */
async function loadRuns(feed: FeedChange, messages: readonly Message[]): Promise<void> {
  const keys = messages.flatMap(runKeyOf);
  if (keys.length > 0) feed.runs.load((await feed.read(runsNamed(keys)))[0]);
}

/** Loads into the drafts every card and run that the messages can touch or answer with. */
export async function loadBatch(
  feed: FeedChange,
  messages: readonly Message[],
  groups: readonly PostGroups[],
): Promise<BatchContext> {
  const [[agents, receipts, setAside, cards, [revision]]] = await Promise.all([
    feed.read(
      sendersOf(messages),
      receiptsOf(messages),
      setAsideAmong(messages),
      openCardsFor(groups),
      RULES_REVISION,
    ),
    loadRuns(feed, messages),
  ]);
  feed.draft.load(cards);
  const missing = receipts.flatMap(({ card_id }) => (card_id && !feed.draft.get(card_id) ? [card_id] : []));
  if (missing.length > 0) await feed.loadCards(missing);
  return { agents, receipts, setAside, rulebook: await loadRulebook(feed, revision?.epoch) };
}

/** The card's last fire, as an entry of its history. */
export function occurrenceOf(card: Card, { at, post }: Pick<Fire, 'at' | 'post'>): NewOccurrence {
  return { card_id: card.id, number: card.occurrences, seen_at: at, payload: post };
}

export function insertOccurrences(occurrences: readonly NewOccurrence[]): Sql {
  return insertInto('occurrences', occurrences, {
    card_id: 'bigint',
    number: 'bigint',
    seen_at: 'timestamp',
    payload: ['json', ({ payload }) => JSON.stringify(payload)],
  });
}

export function recordBatch(
  feed: FeedChange,
  { receipts, occurrences, lastSeen }: BatchRecords,
  now: Date,
): void {
  const appliedAt = now.toISOString();
  feed.writes.push(
    markSendersSeen([...lastSeen.values()]),
    insertInto('receipts', receipts, {
      id: 'uuid',
      agent_id: 'uuid',
      idempotency_key: 'text',
      result: 'text',
      card_id: 'bigint',
      applied_at: ['timestamp', () => appliedAt],
    }),
    insertOccurrences(occurrences),
  );
}

export async function findReceipt(
  db: Database,
  agentId: string,
  id: string,
): Promise<StoredReceipt | undefined> {
  const found = await db.receipt.findFirst({ where: { id, agent_id: agentId } });
  return found ? { ...found, result: found.result as Result, card_id: found.card_id?.toString() } : undefined;
}
