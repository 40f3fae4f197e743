import type { UptimeSpan } from '@agent-center/contracts/lifecycle';
import type { Database } from '../database.ts';
import { iso, type Rows, sql } from '../sql.ts';
import { insertInto } from '../table.ts';

/** Adds the spans, or lengthens those that are stored already. */
export async function recordUptime(db: Database, spans: readonly UptimeSpan[]): Promise<void> {
  const insert = insertInto('uptime_spans', spans, { fleet: 'text', since: 'timestamp', until: 'timestamp' });
  await db.$executeRaw`
    ${insert} ORDER BY fleet ON CONFLICT (fleet, since) DO UPDATE SET until = greatest(uptime_spans.until, excluded.until)`;
}

export function uptimeAfter(time: string): Rows<UptimeSpan> {
  return sql`
    SELECT fleet, ${iso('since')} AS since, ${iso('until')} AS until FROM uptime_spans s
    WHERE s.until > ${time}::timestamp`;
}
