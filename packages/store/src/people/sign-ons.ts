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

/** Sessions count too, because an older replica records a sign-on only there. */
const LATEST = sql`
  SELECT DISTINCT ON (subject) * FROM (
    SELECT subject, person, signed_on_at, signed_out_at FROM people
    UNION ALL
    SELECT person->>'subject', person, expires_at - ${raw(`interval '${PERSON_SESSION_SECONDS} seconds'`)}, NULL
    FROM sessions WHERE person->>'subject' IS NOT NULL
  ) sign_ons
  ORDER BY subject, signed_on_at DESC, signed_out_at NULLS LAST`;

export const LATEST_SIGN_ONS: Rows<SignOn> = sql`
  SELECT person, ${iso('signed_on_at')} AS signed_on_at, ${iso('signed_out_at')} AS signed_out_at
  FROM (${LATEST}) latest`;

/** Call it before sessions are deleted, or a person who is known only by one would be forgotten with it. */
export async function keepOlderSignOns(db: Transaction): Promise<void> {
  await db.$executeRaw`
    INSERT INTO people AS p (subject, person, signed_on_at, signed_out_at)
    SELECT * FROM (${LATEST}) latest
    WHERE NOT EXISTS (SELECT FROM people WHERE subject = latest.subject AND signed_on_at >= latest.signed_on_at)
    ON CONFLICT (subject) DO UPDATE
    SET person = excluded.person, signed_on_at = excluded.signed_on_at, signed_out_at = NULL
    WHERE p.signed_on_at < excluded.signed_on_at`;
}

/** Also ends the person's sessions that have another name or other access, so that they are one person everywhere. */
export async function recordSignOn(db: Transaction, person: Person, at: Date): Promise<void> {
  const data = { subject: person.subject, person, signed_on_at: at, signed_out_at: null };
  await db.signedOnPerson.upsert({ where: { subject: person.subject }, create: data, update: data });
  // An older session has fewer fields, so only those that it has are compared.
  await db.$executeRaw`
    DELETE FROM sessions WHERE person->>'subject' = ${person.subject}
      AND person || ${JSON.stringify(person)}::jsonb <> ${JSON.stringify(person)}::jsonb || person`;
}
