import { CATEGORIES, type Counts, type State, type StateCounts } from '@agent-center/contracts';
import type { Span } from '../blockers/parts.ts';
import { type BlockerTotals, correctionFor, spansFor } from '../blockers/totals.ts';
import type { Database } from '../database.ts';
import type { Grant } from '../grant.ts';
import { type Rows, select, sql } from '../sql.ts';
import { ALL_FLEETS, BLOCKER_TOTALS, TALLY } from './facet-counts.ts';

interface Tally {
  scope: string;
  state: State;
  value: keyof Counts | keyof BlockerTotals;
  count: number;
}

/** The stored numbers from which the counts of one or more grants are made. */
export interface Tallies {
  counts: Tally[];
  spans: Span[];
}

export function scopesOf(grant: Grant): readonly string[] {
  return grant === 'all' ? [ALL_FLEETS] : grant;
}

export function talliesFor(grants: readonly Grant[]): [Rows<Tally>, Rows<Span>] {
  const counts: Rows<Tally> = sql`
    SELECT scope, state, value, count FROM facet_counts
    WHERE scope = ANY(${[...new Set(grants.flatMap(scopesOf))]}::text[]) AND state = ANY('{open,snoozed,archived}')
      AND dimension = ANY(${[TALLY, BLOCKER_TOTALS]}::text[])`;
  return [counts, spansFor(grants)];
}

function summerOf({ counts }: Tallies, grant: Grant, ...states: State[]): (value: Tally['value']) => number {
  const scopes = new Set(scopesOf(grant));
  const sums = new Map<string, number>();
  for (const { value, count, ...tally } of counts)
    if (states.includes(tally.state) && scopes.has(tally.scope))
      sums.set(value, (sums.get(value) ?? 0) + count);
  return (value) => sums.get(value) ?? 0;
}

export function blockerTotalsIn(tallies: Tallies, grant: Grant): BlockerTotals {
  const sum = summerOf(tallies, grant, 'open');
  const { blockers, folded } = correctionFor(grant, tallies.spans);
  return { blockers: sum('blockers') + blockers, folded: sum('folded') + folded };
}

export function countsIn(tallies: Tallies, grant: Grant, ...states: State[]): Counts {
  const sum = summerOf(tallies, grant, ...states);
  const counts = { total: 0, unread: 0, attention: 0, attention_unread: 0, activity: 0, activity_unread: 0 };
  for (const category of CATEGORIES) {
    counts.total += counts[category] = sum(category);
    counts.unread += counts[`${category}_unread`] = sum(`${category}_unread`);
  }
  const folded = states.includes('open') ? blockerTotalsIn(tallies, grant).folded : 0;
  // Asks that version 1.0.0 has just archived are still counted as folded.
  return { ...counts, attention_rows: Math.max(counts.attention - folded, Math.sign(counts.attention)) };
}

export function stateCountsIn(tallies: Tallies, grant: Grant): StateCounts {
  const total = (state: State): number => {
    const sum = summerOf(tallies, grant, state);
    return sum('attention') + sum('activity');
  };
  return { open: total('open'), snoozed: total('snoozed'), archived: total('archived') };
}

export async function readCounts(db: Database, grant: Grant): Promise<Counts> {
  const [counts, spans] = await select(db, ...talliesFor([grant]));
  return countsIn({ counts, spans }, grant, 'open');
}
