import { ALL_FLEETS, BLOCKER_TOTALS, type FacetCount } from '../feed/facet-counts.ts';
import type { Grant } from '../grant.ts';
import { type Rows, sql } from '../sql.ts';
import type { CountedCause } from './cause-draft.ts';
import { areBlocker, type Part, type Span, sumOf } from './parts.ts';

/** They are stored for each fleet, and for all of them together. */
export interface BlockerTotals {
  blockers: number;
  /** How many fewer rows than asks there are, because of those blockers. */
  folded: number;
}

function totalsOf(scope: string, parts: readonly Part[], by: 1 | -1): FacetCount[] {
  if (!areBlocker(parts)) return [];
  return [
    { scope, state: 'open', dimension: BLOCKER_TOTALS, value: 'blockers', count: by },
    {
      scope,
      state: 'open',
      dimension: BLOCKER_TOTALS,
      value: 'folded',
      count: by * (sumOf(parts, 'cards') - 1),
    },
  ];
}

/** What a change to one cause takes from the stored totals, and what it adds to them. */
export function movedTotalsOf({ before, after }: Pick<CountedCause, 'before' | 'after'>): FacetCount[] {
  const moves = (parts: Part[], unchanged: ReadonlySet<Part>, by: 1 | -1): FacetCount[] => [
    ...totalsOf(ALL_FLEETS, parts, by),
    ...parts.filter((part) => !unchanged.has(part)).flatMap((part) => totalsOf(part.fleet, [part], by)),
  ];
  return [...moves(before, new Set(after), -1), ...moves(after, new Set(before), 1)];
}

/** The spans that `correctionFor` needs for any of these grants. */
export function spansFor(grants: readonly Grant[]): Rows<Span> {
  const fleets = [...new Set(grants.flatMap((grant) => (grant !== 'all' && grant.length > 1 ? grant : [])))];
  return sql`
    SELECT key, fleets, lone_cards, blockers FROM blocker_spans
    WHERE cardinality(${fleets}::text[]) > 0 AND fleets && ${fleets}::text[]`;
}

/** The sum of several fleets' totals counts a blocker once in each. Adding this makes it count once in all. */
export function correctionFor(grant: Grant, spans: readonly Span[]): BlockerTotals {
  const correction = { blockers: 0, folded: 0 };
  const granted = new Set(grant === 'all' ? [] : grant);
  for (const { fleets, lone_cards, blockers } of spans) {
    const seen = lone_cards.filter((_, index) => granted.has(fleets[index] ?? ''));
    if (seen.length < 2) continue;
    correction.blockers += blockers * (1 - seen.filter((cards) => cards === 0).length);
    correction.folded += blockers * (seen.reduce((rows, cards) => rows + (cards || 1), 0) - 1);
  }
  return correction;
}
