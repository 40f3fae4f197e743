import type { EscalationRun } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { iso, type Rows, sql, type Sql } from '../sql.ts';
import { arrayText, insertInto } from '../table.ts';
import { type Topic, topicsTable } from './escalating-asks.ts';

// The asks of a blocker belong to many agents, and come due in many transactions. The first of those sends the
// step and records it here, and the others find that it was sent.

/** The last step that was sent about a topic. */
export interface SentStep extends Topic {
  /** As the step left it, with the highest priority that it told of, as its place in `PRIORITIES`. */
  run: EscalationRun & { rank?: number };
  sent_at: string;
  /** Set if the step was about one of this agent's asks, which share their words and are no blocker. */
  lone_agent_id: string | null;
}

/** The first key of the advisory locks on causes. */
const CAUSE_LOCKS = 0x65736361;

/** Locks the causes until the transaction ends, and leaves out any that another worker has locked. */
export function lockCauses(
  causes: readonly string[],
): Rows<{ /** @neverNull It is given. */ cause: string }> {
  return sql`
    SELECT cause FROM unnest(${arrayText([...new Set(causes)])}::text[]) cause
    WHERE pg_try_advisory_xact_lock(${CAUSE_LOCKS}::int, hashtext(cause))`;
}

export function sentStepsOf(topics: readonly Topic[]): Rows<SentStep> {
  return sql`
    SELECT s.cause, s.escalation_id, s.run, ${iso('s.sent_at')} AS sent_at, s.lone_agent_id
    FROM ${topicsTable(topics)}, LATERAL (
      SELECT * FROM sent_steps WHERE cause = topic.cause AND escalation_id = topic.escalation_id LIMIT 1
    ) s`;
}

export function saveSentSteps(steps: readonly SentStep[]): Sql {
  const insert = insertInto('sent_steps', steps, {
    cause: 'text',
    escalation_id: 'uuid',
    run: ['json', ({ run }) => JSON.stringify(run)],
    sent_at: 'timestamp',
    lone_agent_id: 'uuid',
  });
  return sql`${insert} ON CONFLICT (cause, escalation_id) DO UPDATE
    SET run = excluded.run, sent_at = excluded.sent_at, lone_agent_id = excluded.lone_agent_id`;
}

/** Forgets the rows of the cards that an older replica has deleted, and the steps of asks that no longer wait. */
export async function pruneEscalations(db: Database): Promise<void> {
  await db.$executeRaw`DELETE FROM escalating_asks WHERE NOT EXISTS (SELECT FROM cards WHERE id = card_id)`;
  await db.$executeRaw`
    DELETE FROM sent_steps s
    WHERE NOT EXISTS (SELECT FROM escalating_asks WHERE cause = s.cause AND escalation_id = s.escalation_id)`;
}
