import { Prisma } from '../generated/client.ts';
import type { Transaction } from './database.ts';

export type Sql = Prisma.Sql;
export const { sql, raw, join, empty } = Prisma;

// Hot paths cross the wire as one JSON text each way, which skips Prisma's work for each value.

/** A query whose rows, read as JSON, have this type. */
export type Rows<Row> = Sql & { readonly row?: Row };

export function json(value: unknown): Sql {
  return sql`${JSON.stringify(value)}::json`;
}

/** `values` as rows of `table`. Fields that are no column are ignored, and missing ones are null. */
export function rowsOf(table: string, values: readonly object[]): Sql {
  return sql`json_populate_recordset(NULL::${raw(table)}, ${json(values)})`;
}

/** A timestamp column as JavaScript writes it, so that times compare as strings. */
export function iso(column: string): Sql {
  return raw(`to_char(${column}, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`);
}

type Results<Queries> = { [Index in keyof Queries]: Queries[Index] extends Rows<infer Row> ? Row[] : never };

/** Runs queries in one round trip, on one snapshot. A query may be a write with RETURNING. */
export async function select<const Queries extends readonly Rows<unknown>[]>(
  db: Transaction,
  ...queries: Queries
): Promise<Results<Queries>> {
  const named = queries.map((query, index) => sql`${raw(`q${index}`)} AS (${query})`);
  const gathered = queries.map((_, index) => `(SELECT coalesce(json_agg(q), '[]') FROM q${index} q)`);
  const [{ results }] = await db.$queryRaw<[{ results: string }]>`
    WITH ${join(named)} SELECT json_build_array(${raw(gathered.join())})::text AS results`;
  return JSON.parse(results) as Results<Queries>;
}

/** Runs writes in one round trip. They must not depend on each other: Postgres picks their order. */
export async function execute(db: Transaction, writes: readonly (Sql | undefined)[]): Promise<void> {
  const named = writes
    .filter((write) => write !== undefined)
    .map((write, index) => sql`${raw(`w${index}`)} AS (${write})`);
  if (named.length > 0) await db.$executeRaw`WITH ${join(named)} SELECT 1`;
}
