import type { Card } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import type { Grant } from '../grant.ts';
import { type Rows, select, sql } from '../sql.ts';
import { scopesOf, talliesOf, type Tally } from './facets.ts';
import { cardColumns, cardsWithAgents } from './stored-card.ts';

export interface FleetVersions {
  name: string;
  version: number;
  reset_version: number;
}

/** What happened in the feed after some version, as of one moment. */
export interface FeedChanges {
  version: number;
  epoch: string;
  /** The latest state of each changed card, oldest change first. */
  cards: Card[];
  /** `cards` is complete only after this version: there were too many changes to read them all. */
  horizon: number;
  /** Those that changed. */
  fleets: FleetVersions[];
  tallies: Tally[];
}

/** One read serves every stream of a replica, which hands each reader only what its grant allows. */
export async function readChanges(
  db: Database,
  grants: readonly Grant[],
  since: number,
  limit: number,
): Promise<FeedChanges> {
  const clock: Rows<{ version: number; epoch: string }> =
    sql`SELECT version, epoch FROM clocks WHERE name = 'feed'`;
  const newest: Rows<Card> = sql`
    SELECT ${cardColumns} FROM ${cardsWithAgents} WHERE c.version > ${since}::bigint ORDER BY c.version DESC LIMIT ${limit + 1}`;
  const changedFleets: Rows<FleetVersions> = sql`SELECT * FROM fleets WHERE version > ${since}::bigint`;
  const scopes = [...new Set(grants.flatMap(scopesOf))];

  const [[now], cards, fleets, tallies] = await select(db, clock, newest, changedFleets, talliesOf(scopes));
  const horizon = cards.length > limit ? cards.pop()?.version : undefined;
  return {
    version: now?.version ?? 0,
    epoch: now?.epoch ?? '',
    cards: cards.reverse(),
    horizon: horizon ?? 0,
    fleets,
    tallies,
  };
}
