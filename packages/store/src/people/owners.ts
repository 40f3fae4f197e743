import type { Database } from '../database.ts';
import { type Rows, select, sql } from '../sql.ts';

/** Every name that some card has as its owner. It skips from one name to the next in the index of owners. */
export async function listOwnerNames(db: Database): Promise<string[]> {
  const names: Rows<{ owner: string | null }> = sql`
    WITH RECURSIVE owners AS (
      SELECT min(owner) AS owner FROM cards WHERE owner IS NOT NULL
      UNION ALL
      SELECT (SELECT min(owner) FROM cards WHERE owner > owners.owner) FROM owners WHERE owner IS NOT NULL
    ) SELECT owner FROM owners`;
  const [rows] = await select(db, names);
  return rows.flatMap(({ owner }) => owner ?? []);
}
