import { EVERY_FLEET, hasRole, type StoredEscalation, type StoredStep } from '@agent-center/contracts';
import { findPeople } from '../people/index.ts';
import { type AddressedPing, canReach } from '../pings/address-pings.ts';
import { type Queryable, type Rows, select, sql } from '../sql.ts';

/** Where a step's ping goes, or why it can go nowhere. */
export type Recipient =
  | { to: AddressedPing['to']; problem?: undefined }
  | { to?: undefined; problem: string };

export type FindRecipient = (escalation: StoredEscalation, step: StoredStep) => Recipient;

const DESTINATIONS: Rows<{ id: string; is_gone: boolean }> = sql`
  SELECT id, gone_at IS NOT NULL AS is_gone FROM destinations WHERE owner IS NULL`;

const scopeOf = ({ match }: StoredEscalation): string => match.fleet ?? EVERY_FLEET;

/** Looks the steps' destinations and people up as they are now, since either can have gone since it was named. */
export async function loadRecipients(
  db: Queryable,
  escalations: readonly StoredEscalation[],
  hasMail: boolean,
): Promise<FindRecipient> {
  const named = escalations.flatMap((escalation) =>
    escalation.steps.flatMap(({ person }) => (person ? { name: person, fleet: scopeOf(escalation) } : [])),
  );
  const [[destinations], people] = await Promise.all([
    select(db, DESTINATIONS),
    findPeople(
      db,
      named.map(({ name }) => name),
    ),
  ]);

  async function toPerson(name: string, fleet: string): Promise<Recipient> {
    const person = people.get(name);
    if (!person || !hasRole(person.roles, 'responder', fleet))
      return { problem: 'This person may no longer take these asks. Name someone else.' };
    if (await canReach(db, person, [fleet], hasMail)) return { to: { person } };
    return {
      problem:
        'This person has no device, and no address that mail goes to. They can add a device under Push.',
    };
  }

  const toPeople = new Map<string, Recipient>();
  for (const { name, fleet } of named)
    if (!toPeople.has(`${fleet} ${name}`)) toPeople.set(`${fleet} ${name}`, await toPerson(name, fleet));

  function toDestination(id: string | null): Recipient {
    const found = destinations.find((each) => each.id === id);
    if (!found) return { problem: 'This destination was deleted. Name another.' };
    if (found.is_gone) return { problem: 'This destination answered 410 Gone. Test it, or name another.' };
    return { to: { destination_id: found.id } };
  }

  return (escalation, { person, destination }) =>
    (person ? toPeople.get(`${scopeOf(escalation)} ${person}`) : undefined) ?? toDestination(destination);
}
