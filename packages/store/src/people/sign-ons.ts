import { type Person, PERSON_SESSION_SECONDS } from '../credentials/sessions.ts';
import type { Transaction } from '../database.ts';
import { iso, raw, type Rows, sql } from '../sql.ts';

export interface SignOn {
  /** @neverNull Sessions without a person are left out. */
  person: Person;
  /** @neverNull Both tables have a time. */
  signed_on_at: string;
  signed_out_at: string | null;
}

/** Each person's latest sign-on. Sessions count too, because an older replica records a sign-on only there. */
export const LATEST_SIGN_ONS: Rows<SignOn> = sql`
  SELECT DISTINCT ON (subject) person, ${iso('at')} AS signed_on_at, ${iso('signed_out_at')} AS signed_out_at
  FROM (
    SELECT subject, person, signed_on_at AS at, signed_out_at FROM people
    UNION ALL
    SELECT person->>'subject', person, expires_at - ${raw(`interval '${PERSON_SESSION_SECONDS} seconds'`)}, NULL
    FROM sessions WHERE person->>'subject' IS NOT NULL
  ) sign_ons
  ORDER BY subject, at DESC, signed_out_at NULLS LAST`;

export async function recordSignOn(db: Transaction, person: Person, at: Date): Promise<void> {
  const data = { subject: person.subject, person, signed_on_at: at, signed_out_at: null };
  await db.signedOnPerson.upsert({ where: { subject: person.subject }, create: data, update: data });
}
