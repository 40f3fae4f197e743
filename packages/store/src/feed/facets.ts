import { FACET_LENGTH, type Facets, type FacetValue, type State } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { type Grant, granted } from '../grant.ts';
import { asksOfOwner, busiestOwners, countRows } from '../owners/owned-asks.ts';
import { type Rows, select, sql } from '../sql.ts';
import { type Dimension, DIMENSIONS } from './facet-counts.ts';
import { countsIn, scopesOf, stateCountsIn, talliesFor } from './tallies.ts';

/**
 * The candidates are the most used values of each scope and state, so the cost does not grow with the number of
 * values. Across several of those a value can be missed that is in none of their own lists; counts are exact.
 */
function mostUsed(
  scopes: readonly string[],
  states: readonly State[],
): Rows<FacetValue & { dimension: Dimension }> {
  const topOfEach = sql`
    FROM unnest(${scopes}::text[]) AS s(scope), unnest(${states}::text[]) AS t(state), LATERAL (
      SELECT value, count FROM facet_counts f
      WHERE f.scope = s.scope AND f.state = t.state AND f.dimension = d.dimension
      ORDER BY count DESC, value LIMIT ${FACET_LENGTH}
    ) candidate`;
  const summed = sql`
    SELECT value, sum(count) AS count FROM facet_counts f
    WHERE f.scope = ANY(${scopes}::text[]) AND f.state = ANY(${states}::text[]) AND f.dimension = d.dimension
      AND f.value = ANY(ARRAY(SELECT DISTINCT value ${topOfEach}))
    GROUP BY value ORDER BY count DESC, value LIMIT ${FACET_LENGTH}`;
  return sql`
    SELECT d.dimension, top.value, top.count,
      CASE WHEN d.dimension = 'agents' THEN (SELECT name FROM agents WHERE slug = top.value) ELSE top.value END AS label
    FROM unnest(${DIMENSIONS}::text[]) AS d(dimension),
    LATERAL (${scopes.length * states.length === 1 ? sql`SELECT value, count ${topOfEach}` : summed}) top
    ORDER BY top.count DESC, top.value`;
}

function versionOf(grant: Grant): Rows<{ version: number }> {
  const version =
    grant === 'all'
      ? sql`version`
      : sql`(SELECT coalesce(max(version), 0) FROM fleets WHERE ${granted(grant, 'name')})`;
  return sql`SELECT ${version} AS version FROM clocks WHERE name = 'feed'`;
}

/** `ownName` is the reader's, as cards record it. */
export async function readFacets(
  db: Database,
  grant: Grant,
  states: readonly State[],
  ownName: string,
): Promise<Facets> {
  const [values, [latest], owners, ownAsks, counts, spans] = await select(
    db,
    mostUsed(scopesOf(grant), states),
    versionOf(grant),
    busiestOwners(grant),
    asksOfOwner(grant, ownName),
    ...talliesFor([grant]),
  );
  const facet = (wanted: Dimension): FacetValue[] =>
    values
      .filter(({ dimension }) => dimension === wanted)
      .map(({ value, label, count }) => ({ value, label, count }));
  return {
    agents: facet('agents'),
    types: facet('types'),
    priorities: facet('priorities'),
    source_apps: facet('source_apps'),
    tags: facet('tags'),
    fleets: facet('fleets'),
    owners: owners.map(({ owner, cards }) => ({ value: owner, label: owner, count: cards })),
    mine: countRows(ownAsks),
    counts: countsIn({ counts, spans }, grant, ...states),
    states: stateCountsIn({ counts, spans }, grant),
    version: latest?.version ?? 0,
  };
}
