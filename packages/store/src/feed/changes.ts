import type { Card } from '@agent-center/contracts';
import type { Database, Transaction } from '../database.ts';
import { type CounterPosition, currentPosition, epochEnds } from '../epochs/epochs.ts';
import { type Grant, granted } from '../grant.ts';
import { type Rows, select, sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import { scopesOf, type Tallies, talliesFor } from './tallies.ts';
import { cardColumns, cardsWithAgents } from './card-columns.ts';

/** One read lists no more changes than this, however far behind a reader is. */
const MAX_LISTED = 10_000;

export interface FleetVersions {
  name: string;
  version: number;
  reset_version: number;
}

export interface FleetChanges {
  fleet: string;
  /** @neverNull A group has at least one row. */
  versions: number[];
}

/** What happened in the feed after some positions. It says which cards changed, and holds none of them. */
export interface FeedChanges {
  now: CounterPosition;
  /** How far the epochs of those positions have come, which shows whether a restore has lost any of them. */
  epochEnds: CounterPosition[];
  /** The granted fleets in which a card changed. */
  fleets: FleetVersions[];
  /** The version of every card of those fleets whose latest change is above `after`, and not above `upTo`. */
  listed: { after: number; upTo: number; changes: FleetChanges[] };
  tallies: Tallies;
}

export interface ChangesQuery {
  grants: readonly Grant[];
  positions: readonly CounterPosition[];
  /** The version after which changes are listed. */
  after: number;
}

async function listChanges(
  tx: Transaction,
  { grants, positions, after }: ChangesQuery,
): Promise<FeedChanges> {
  const since = Math.min(Number.MAX_SAFE_INTEGER, ...positions.map(({ version }) => version));
  const epochs = positions.map(({ epoch }) => epoch);
  const scopes = [...new Set(grants.flatMap(scopesOf))];
  const isGranted = granted(grants.includes('all') ? 'all' : scopes, 'name');
  const changedFleets: Rows<FleetVersions> = sql`
    SELECT name, version, reset_version FROM fleets WHERE version > ${since}::bigint AND ${isGranted}`;
  // The walk ends at the last change of a granted fleet, so a flood that nobody here follows costs nothing.
  const changed: Rows<FleetChanges> = sql`
    SELECT fleet, array_agg(version) AS versions FROM (
      SELECT fleet, version FROM cards
      WHERE version > ${after}::bigint AND version <= (SELECT max(version) FROM fleets WHERE ${isGranted})
      ORDER BY version LIMIT ${MAX_LISTED}
    ) c GROUP BY fleet`;

  const [[now = { epoch: '', version: 0 }], ends, fleets, changes, counts, spans] = await select(
    tx,
    currentPosition('feed'),
    epochEnds('feed', epochs),
    changedFleets,
    changed,
    ...talliesFor(grants),
  );
  const listed = changes.flatMap(({ versions }) => versions);
  const upTo = listed.length < MAX_LISTED ? now.version : Math.max(...listed);
  return { now, epochEnds: ends, fleets, listed: { after, upTo, changes }, tallies: { counts, spans } };
}

async function cardsAt(tx: Transaction, versions: readonly number[]): Promise<Card[]> {
  if (versions.length === 0) return [];
  const cards: Rows<Card> = sql`
    SELECT ${cardColumns} FROM ${cardsWithAgents}
    WHERE c.version = ANY(${arrayText(versions)}::bigint[]) ORDER BY c.version`;
  return (await select(tx, cards))[0];
}

/** Loads the cards that have these versions, oldest change first. */
export type LoadCards = (versions: readonly number[]) => Promise<Card[]>;

/**
 * Reads for many streams at once, from one snapshot. `use` chooses which of the changed cards are worth
 * loading, and must give each reader only what its grant allows.
 */
export function readChanges<Result>(
  db: Database,
  query: ChangesQuery,
  use: (changes: FeedChanges, loadCards: LoadCards) => Promise<Result>,
): Promise<Result> {
  return db.$transaction(
    async (tx) => use(await listChanges(tx, query), (versions) => cardsAt(tx, versions)),
    { isolationLevel: 'RepeatableRead' },
  );
}
