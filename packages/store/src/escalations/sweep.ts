import { isDeepStrictEqual } from 'node:util';
import { escalationFieldsOf } from '@agent-center/contracts/lifecycle';
import { CARD_OF_ASK } from '../blockers/blocker-queries.ts';
import type { Database } from '../database.ts';
import { changeCards } from '../feed/change-cards.ts';
import { type Grant, granted } from '../grant.ts';
import { iso, raw, type Rows, select, sql } from '../sql.ts';
import { type EscalatingCard, ownRunsOf } from './choose-runs.ts';
import { EscalationIndex } from './escalation-index.ts';
import { listEscalations } from './escalations.ts';

// A change to a card brings its escalation up to date. The sweep does so for the asks that have not changed since
// an escalation did, and for those that an older replica wrote.

/** Cards in one transaction. Their agents' posts wait for it, so it must be short. */
const PAGE = 250;

/** A key of `waiting_asks`. In this order the asks of a blocker come together, and the oldest first. */
export interface SweepPosition {
  listed_cause: string;
  fleet: string;
  waiting_since: string;
  id: string;
}

function asksAfter(grant: Grant, after: SweepPosition | undefined): Rows<EscalatingCard & SweepPosition> {
  const { listed_cause = '', fleet = '', waiting_since = '-infinity', id = '0' } = after ?? {};
  return sql`
    SELECT c.id::text, c.agent_id, a.slug AS agent_slug, c.fleet, c.cause, c.type, c.category, c.priority, c.source_app,
      c.tags, c.owner, c.rule, c.escalation, c.escalation_runs, ${iso('c.archived_at')} AS archived_at,
      ${iso('c.snoozed_until')} AS snoozed_until, w.cause AS listed_cause, ${iso('w.waiting_since')} AS waiting_since
    FROM (
      SELECT * FROM waiting_asks WHERE ${granted(grant, 'fleet')}
        AND (cause, fleet, waiting_since, card_id) > (${listed_cause}, ${fleet}, ${waiting_since}::timestamp, ${id}::bigint)
      ORDER BY cause, fleet, waiting_since, card_id LIMIT ${raw(String(PAGE))}
    ) w, ${CARD_OF_ASK}, LATERAL (SELECT slug FROM agents WHERE id = c.agent_id LIMIT 1) a
    ORDER BY w.cause, w.fleet, w.waiting_since, w.card_id`;
}

export function isOutdated(card: EscalatingCard, index: EscalationIndex, now: string): boolean {
  const { cause, escalation, escalation_runs } = card;
  const current = escalationFieldsOf(cause ?? '', ownRunsOf(card, index, now, now));
  return !isDeepStrictEqual(current, { escalation, escalation_runs });
}

/** Brings a page of the waiting asks up to date. Returns where to go on from, or undefined after the last. */
export async function sweepAsks(
  db: Database,
  grant: Grant,
  after: SweepPosition | undefined,
): Promise<SweepPosition | undefined> {
  const index = new EscalationIndex(await listEscalations(db, 'all'));
  const [asks] = await select(db, asksAfter(grant, after));
  const now = new Date().toISOString();
  const outdated = asks.filter((ask) => isOutdated(ask, index, now)).map(({ id }) => id);
  if (outdated.length > 0) {
    await changeCards(db, outdated, (cards, { draft }) => {
      for (const card of cards) if (isOutdated(card, index, now)) draft.put(card);
    });
  }
  return asks.at(-1);
}

export interface SweepInputs {
  /** Changes whenever an escalation does. Null if there is none, and no ask is under one. */
  escalations: string | null;
  /** Changes whenever the name of a shared destination does. */
  destinations: string | null;
  /** The feed's. */
  version: number;
}

export async function readSweepInputs(db: Database): Promise<SweepInputs | undefined> {
  const inputs: Rows<SweepInputs> = sql`
    SELECT version, coalesce(
      (SELECT md5(string_agg(e::text, '' ORDER BY id)) FROM ask_escalations e), (SELECT '' FROM escalating_asks LIMIT 1)
    ) AS escalations,
      (SELECT md5(string_agg(id || name, '' ORDER BY id)) FROM destinations WHERE owner IS NULL) AS destinations
    FROM clocks WHERE name = 'feed'`;
  return (await select(db, inputs))[0][0];
}
