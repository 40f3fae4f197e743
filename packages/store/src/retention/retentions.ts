import type { Database } from '../database.ts';
import { listFleetSettings } from '../fleet/settings.ts';
import { sql, type Sql } from '../sql.ts';

const DAY_MS = 86_400_000;

/** The times before which fleets keep nothing. */
export interface Cutoffs {
  byFleet: Record<string, string>;
  otherwise: string;
}

/** A fleet's cutoff, for a query. `fleet` is an expression, and may be null. */
export function cutoffIn({ byFleet, otherwise }: Cutoffs, fleet: Sql): Sql {
  return sql`coalesce(${JSON.stringify(byFleet)}::jsonb ->> ${fleet}, ${otherwise})::timestamp`;
}

/** How many days each fleet keeps its cards. Infinity keeps them all. */
export class Retentions {
  constructor(
    private readonly serverDays: number,
    private readonly fleetDays: ReadonlyMap<string, number>,
  ) {}

  /** Each retention that is in use, shortest first. */
  get days(): number[] {
    return [...new Set([this.serverDays, ...this.fleetDays.values()])].sort((a, b) => a - b);
  }

  daysOf(fleet: string): number {
    return this.fleetDays.get(fleet) ?? this.serverDays;
  }

  cutoffsAt(now: Date): Cutoffs {
    const cutoff = (days: number): string =>
      Number.isFinite(days) ? new Date(now.getTime() - days * DAY_MS).toISOString() : '-infinity';
    const byFleet = Object.fromEntries([...this.fleetDays].map(([name, days]) => [name, cutoff(days)]));
    return { byFleet, otherwise: cutoff(this.serverDays) };
  }

  cutoffOf(fleet: Sql, now: Date): Sql {
    return cutoffIn(this.cutoffsAt(now), fleet);
  }
}

export async function readRetentions(db: Database, serverDays: number): Promise<Retentions> {
  const own = (await listFleetSettings(db, 'all')).flatMap(({ name, retention_days }): [string, number][] =>
    retention_days === null ? [] : [[name, retention_days || Infinity]],
  );
  return new Retentions(serverDays || Infinity, new Map(own));
}
