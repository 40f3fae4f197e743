import { ALL_FLEETS, BLOCKER_TOTALS, type FacetCount } from '../feed/facet-counts.ts';
import type { Grant } from '../grant.ts';
import { type Rows, sql } from '../sql.ts';
import { areBlocker, type Part, type Span, sumOf } from './parts.ts';

/** They are stored for each fleet, and for all of them together. */
export interface BlockerTotals {
  blockers: number;
  /** How many fewer rows than asks there are, because of those blockers. */
  folded: number;
}

/** What one cause adds to the stored totals or, with `by` of -1, what it takes from them. */
export function totalsOf(parts: readonly Part[], by: 1 | -1): FacetCount[] {
  const scopes = [[ALL_FLEETS, parts] as const, ...parts.map((part) => [part.fleet, [part]] as const)];
  return scopes.flatMap(([scope, within]) => {
    if (!areBlocker(within)) return [];
    const total = { scope, state: 'open', dimension: BLOCKER_TOTALS } as const;
    return [
      { ...total, value: 'blockers', count: by },
      { ...total, value: 'folded', count: by * (sumOf(within, 'cards') - 1) },
    ];
  });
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
