import { withClient } from './connection.ts';

/** What a connection finds in its database, before anything is migrated. */
export interface DatabaseFacts {
  role: string;
  /** The major version of Postgres. */
  version: number;
  encoding: string;
  isReadOnly: boolean;
  /** The first schema on the search path that exists and that the role may use. */
  currentSchema: string | null;
  /** The schema in which the search path finds the feed's tables. */
  feedSchema: string | null;
  /** Whether the role may write to those tables. */
  mayWriteFeed: boolean;
  /**
   * What there is under the name that was asked about. Tables that only version 1.0.0 has migrated are no feed,
   * since that version could not use them outside `public`.
   */
  asked: 'missing' | 'forbidden' | 'no feed' | 'feed';
}

// The ledger does not show a feed, since every Prisma application has one. Every release has the table `card_texts`,
// and those after 1.0.0 have `card_blocks`.
const INSPECT = `
  SELECT current_user AS role, current_setting('server_version_num')::int / 10000 AS version,
    current_setting('server_encoding') AS encoding, current_setting('transaction_read_only')::bool AS "isReadOnly",
    current_schema() AS "currentSchema",
    (SELECT nspname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE pg_class.oid = feed) AS "feedSchema",
    coalesce(has_table_privilege(feed, 'INSERT'), false) AS "mayWriteFeed",
    coalesce((
      SELECT CASE
        WHEN NOT has_schema_privilege(n.oid, 'USAGE') THEN 'forbidden'
        WHEN EXISTS (SELECT FROM pg_class WHERE relnamespace = n.oid AND relname = 'card_blocks') THEN 'feed'
        ELSE 'no feed' END
      FROM pg_namespace n WHERE nspname = $1
    ), 'missing') AS asked
  FROM to_regclass('card_texts') AS feed`;

export function inspectDatabase(url: string, schema?: string): Promise<DatabaseFacts> {
  return withClient(
    url,
    async (client) => (await client.query<DatabaseFacts>(INSPECT, [schema])).rows[0] as DatabaseFacts,
  );
}

/** What Postgres answers if another replica has just made the same schema. */
const ALREADY_MADE: unknown[] = ['23505', '42P06'];

export function createSchema(url: string, schema: string): Promise<void> {
  return withClient(url, async (client) => {
    await client.query(`CREATE SCHEMA ${client.escapeIdentifier(schema)}`).catch((error: unknown) => {
      if (!ALREADY_MADE.includes((error as { code?: string }).code)) throw error;
    });
  });
}
