import { afterRunPosted, afterRunReported, earliest } from '@agent-center/contracts/lifecycle';
import type { FeedChange } from '../feed/feed-change.ts';
import { sql, type Sql } from '../sql.ts';
import { arrayText, table } from '../table.ts';
import { ASK_OF_PAIR, asksOfCard, RunAsks } from './run-asks.ts';
import { type NewStep, type RunDraft, stateStep } from './run-draft.ts';
import type { RunEvent } from './run-events.ts';
import { saveRuns } from './run-writes.ts';

/** One ask can have any number of runs. This many follow it in its own transaction, and a worker does the rest. */
export const RUNS_AT_ONCE = 500;

type Event<Kind> = Extract<RunEvent, { kind: Kind }>;

function applyPost(runs: RunDraft, asks: RunAsks, { run: id, at, card }: Event<'post'>): void {
  const run = runs.get(id);
  const next = afterRunPosted(run, at, asks.add(run, card));
  const step: NewStep = { kind: 'post', at, card_id: card.id, occurrence: card.occurrences };
  runs.put(next, ...(run.is_overdue ? [stateStep(next), step] : [step]));
}

/** The step says what was reported, even if an open ask keeps the run waiting. */
function applyReport(runs: RunDraft, event: Event<'report'>): void {
  const run = runs.get(event.run);
  const next = afterRunReported(run, event);
  const { reported_state: state, detail } = next;
  if (state && state !== run.reported_state)
    runs.put(next, { kind: 'state', at: earliest(event.at, event.report.at), state, detail });
  else runs.put(next, ...(run.is_overdue ? [stateStep(next)] : []));
}

/** Loads the runs of the asks that end or come back. Those that also post them here are never left for later. */
async function loadAsks(asks: RunAsks, events: readonly RunEvent[]): Promise<void> {
  const cardIds = new Set(events.flatMap((event) => (event.kind === 'ask' ? event.ask.card_id : [])));
  if (cardIds.size === 0) return;
  const posted = events.flatMap((event) =>
    event.kind === 'post' && cardIds.has(event.card.id) ? { card_id: event.card.id, run: event.run } : [],
  );
  const columns = sql`a.card_id, a.run, a.waiting_since, a.occurrence, a.is_open`;
  await asks.load(
    sql`(
      SELECT ${columns} FROM unnest(${arrayText([...cardIds])}::bigint[]) wanted(card_id),
      ${asksOfCard(sql`0`, RUNS_AT_ONCE)} LIMIT ${RUNS_AT_ONCE}::int
    ) UNION SELECT ${columns} FROM ${table(posted, { card_id: 'bigint', run: 'bigint' })} wanted, ${ASK_OF_PAIR}`,
    cardIds.size,
  );
}

/**
 * Applies to runs what the change did, and returns the writes that save them. It reads only if an ask of some run
 * has ended or come back.
 */
export async function followRuns(feed: FeedChange): Promise<(Sql | undefined)[]> {
  const { runs } = feed;
  const { runEvents } = feed.draft;
  if (runEvents.length === 0) return saveRuns(runs);

  const asks = new RunAsks(feed);
  await loadAsks(asks, runEvents);
  const now = new Date().toISOString();
  for (const event of runEvents) {
    if (event.kind === 'post') applyPost(runs, asks, event);
    else if (event.kind === 'report') applyReport(runs, event);
    else asks.follow(event.ask, now);
  }
  return [...saveRuns(runs), ...asks.writes];
}
