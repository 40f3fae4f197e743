import type { Database } from '../database.ts';
import { changeFeed } from '../feed/change-feed.ts';
import { granted } from '../grant.ts';
import { type Rows, select, sql, type Sql } from '../sql.ts';
import { columnsOf, KEPT_TABLES, SEARCHED_TABLES, type SearchedTable } from './columns.ts';
import { eraseBitmaps, eraseCards } from './erase-cards.ts';
import { eraseAuditedRules, eraseOccurrences, eraseTimelines } from './erase-history.ts';
import { erasePings } from './erase-pings.ts';
import { eraseReceipts, eraseSetAside, eraseWatermarks } from './erase-receipts.ts';
import { eraseRows, type Pass, scopes } from './erase-rows.ts';
import { eraseRuns, eraseRunSteps } from './erase-runs.ts';
import { eraseSignals } from './erase-signals.ts';

/** A history or a note changes without its card, so streams are reset, and readers fetch what they show again. */
async function resetStreams({ db, findings, isPreview }: Pass): Promise<void> {
  if (isPreview || findings.changedFleets.size === 0) return;
  await changeFeed(db, { agentIds: [] }, ({ draft }) => {
    for (const fleet of findings.changedFleets) draft.resetStreams(fleet);
  });
  findings.changedFleets.clear();
}

/** What people see comes first, and each copy comes after what it is made from. */
const STEPS = [
  eraseCards,
  eraseOccurrences,
  eraseTimelines,
  eraseRuns,
  eraseRunSteps,
  resetStreams,
  erasePings,
  eraseSignals,
  eraseSetAside,
  eraseBitmaps,
  eraseReceipts,
  eraseWatermarks,
  eraseAuditedRules,
];

/** Goes once through all that the database holds, in short transactions. */
export async function eraseStored(pass: Pass): Promise<void> {
  for (const step of STEPS) await step(pass);
}

/** Counts the names and settings that hold the text, and the entries of the audit log that are not erased. */
export async function countKept(pass: Pass): Promise<void> {
  const { eraser, findings, grant } = pass;
  const inScope: Record<keyof typeof KEPT_TABLES | 'audit_log', Sql> = {
    agents: granted(grant, 'r.fleet'),
    viewers: scopes.ofNoFleet(grant),
    fleet_settings: granted(grant, 'r.name'),
    rules: granted(grant, 'r.fleet'),
    ask_escalations: granted(grant, 'r.fleet'),
    destinations: scopes.ofNoFleet(grant),
    channels: scopes.ofNoFleet(grant),
    readers: scopes.ofNoFleet(grant),
    audit_log: sql`NOT starts_with(r.action, 'rule.') AND ${scopes.ofNoFleet(grant)}`,
  };
  for (const [table, scope] of Object.entries(inScope) as [SearchedTable, Sql][]) {
    await eraseRows<Record<string, unknown>>({ ...pass, isPreview: true }, table, {
      inScope: scope,
      edit: (row) =>
        columnsOf(table).some((name) => eraser.fromJson(row[name]) !== row[name]) ? row : undefined,
      onFound: (rows) => void (findings.kept[table] = (findings.kept[table] ?? 0) + rows.length),
    });
  }
}

/** About how many rows a pass goes through, by Postgres's statistics. */
export async function estimateRows(db: Database): Promise<number> {
  const estimate: Rows<{ rows: number | null }> = sql`
    SELECT sum(pg_stat_get_live_tuples(name::regclass))::bigint AS rows FROM unnest(${Object.keys(SEARCHED_TABLES)}::text[]) name`;
  return (await select(db, estimate))[0][0]?.rows ?? 0;
}

/** Whether some cards or runs have yet to follow their agent into these fleets. An erasure there would not see them. */
export async function hasArrivingCards(db: Database, fleets: readonly string[]): Promise<boolean> {
  const arriving: Rows<{ agent_id: string }> = sql`
    SELECT m.agent_id FROM agent_changes m JOIN agents a ON a.id = m.agent_id
    WHERE ${granted(fleets, 'a.fleet')} AND (
      EXISTS (SELECT FROM cards WHERE agent_id = a.id AND fleet <> a.fleet OFFSET 0)
      OR EXISTS (SELECT FROM runs WHERE agent_id = a.id AND fleet <> a.fleet OFFSET 0))
    LIMIT 1`;
  return (await select(db, arriving))[0].length > 0;
}
