import { DEFAULT_ROLE, PERSON_EXPIRY_DAYS, type Roles, rolesIn } from '@agent-center/contracts';
import { rolesOfViewer } from '../credentials/viewers.ts';
import { type Queryable, type Rows, select, sql } from '../sql.ts';
import { LATEST_SIGN_ONS, type SignOn } from './sign-ons.ts';

const DAY_MS = 86_400_000;

/** The admin, the holder of a viewer token, or someone who has used single sign-on. */
export interface KnownPerson {
  /** As cards record them: "admin", "person:NAME" or "viewer:LABEL". */
  name: string;
  /** The key under which their devices are stored. */
  id: string;
  /** Empty once they have lost their access. */
  roles: Roles;
  /** An address that the identity provider vouches for. */
  email: string | null;
}

export const ADMIN: KnownPerson = {
  name: 'admin',
  id: 'admin',
  roles: rolesIn(null, 'fleet_admin'),
  email: null,
};

interface ViewerAccess {
  label: string;
  all_fleets: boolean;
  fleets: string[];
  roles: Roles | null;
  is_active: boolean;
}

export const VIEWERS: Rows<ViewerAccess> = sql`
  SELECT label, all_fleets, fleets, roles, token_hash IS NOT NULL AS is_active FROM viewers`;

export function personOfViewer(viewer: ViewerAccess): KnownPerson {
  const name = `viewer:${viewer.label}`;
  const roles = viewer.is_active ? rolesOfViewer(viewer) : {};
  return { name, id: name, roles, email: null };
}

export function personOfSignOn({ person, signed_on_at, signed_out_at }: SignOn, now: Date): KnownPerson {
  const hasLeft = signed_out_at || now.getTime() - Date.parse(signed_on_at) > PERSON_EXPIRY_DAYS * DAY_MS;
  const roles = person.isAdmin ? ADMIN.roles : (person.roles ?? rolesIn(person.fleets, DEFAULT_ROLE));
  return {
    name: `person:${person.name}`,
    id: `subject:${person.subject}`,
    roles: hasLeft ? {} : roles,
    email: person.email ?? null,
  };
}

export const hasAccess = ({ roles }: KnownPerson): boolean => Object.keys(roles).length > 0;

/**
 * Several accounts can have had one name. It goes to one that has access, then to one whose address is
 * verified, since anyone can choose a user name that looks like an address, and then to the latest.
 */
export function holdersOfNames(signOns: readonly SignOn[], now: Date): KnownPerson[] {
  const claimOf = (person: KnownPerson): number =>
    2 * Number(hasAccess(person)) + Number(Boolean(person.email));
  const weakestFirst = signOns
    .toSorted((a, b) => Date.parse(a.signed_on_at) - Date.parse(b.signed_on_at))
    .map((signOn) => personOfSignOn(signOn, now))
    .sort((a, b) => claimOf(a) - claimOf(b));
  return [...new Map(weakestFirst.map((person) => [person.name, person])).values()];
}

/** Everyone who has a name, with or without access. It is raw SQL, so that it can run inside `changeFeed`. */
export async function listKnownPeople(db: Queryable, now = new Date()): Promise<KnownPerson[]> {
  const [viewers, signOns] = await select(db, VIEWERS, LATEST_SIGN_ONS);
  return [ADMIN, ...viewers.map(personOfViewer), ...holdersOfNames(signOns, now)];
}

/** Finds people by the names that cards record. Anyone who is unknown or has lost their access is left out. */
export async function findPeople(db: Queryable, names: Iterable<string>): Promise<Map<string, KnownPerson>> {
  const wanted = new Set(names);
  const people = wanted.size > 0 ? await listKnownPeople(db) : [];
  const found = people.filter((person) => wanted.has(person.name) && hasAccess(person));
  return new Map(found.map((person) => [person.name, person]));
}

export async function findPerson(db: Queryable, name: string): Promise<KnownPerson | undefined> {
  return (await findPeople(db, [name])).get(name);
}
