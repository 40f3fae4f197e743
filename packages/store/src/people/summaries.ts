import { EVERY_FLEET, type PersonSummary, rolesIn } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { bucketNumber, BUCKETS } from '../feed/buckets.ts';
import type { Grant } from '../grant.ts';
import { type Rows, select, sql } from '../sql.ts';
import { SESSION_HOLDER } from './end-access.ts';
import {
  ADMIN,
  hasAccess,
  holdersOfNames,
  type KnownPerson,
  personOfSignOn,
  personOfViewer,
  VIEWERS,
} from './known-people.ts';
import { LATEST_SIGN_ONS } from './sign-ons.ts';

export interface ListedPerson extends PersonSummary {
  /** One for each account that has had the name. */
  ids: string[];
}

interface OwnedDevice {
  /** @neverNull Every device has one. */
  owner: string;
  name: string;
  fleets: Grant;
}

type Facts = Pick<PersonSummary, 'kind' | 'status'> & Partial<ListedPerson>;

/** Lists everyone who has a name, a session or a device. */
export async function listPeople(db: Database, now: Date): Promise<ListedPerson[]> {
  const at = sql`${now.toISOString()}::timestamp`;
  const liveSessions: Rows<{ holder: string | null; count: number }> = sql`
    SELECT ${SESSION_HOLDER} AS holder, count(*) FROM sessions s WHERE expires_at > ${at} GROUP BY 1`;
  const liveDevices: Rows<OwnedDevice> = sql`
    SELECT owner, name, fleets FROM destinations WHERE kind = 'push' AND lapses_at > ${at} ORDER BY created_at`;
  const [viewers, signOns, sessions, devices] = await select(
    db,
    VIEWERS,
    LATEST_SIGN_ONS,
    liveSessions,
    liveDevices,
  );
  const sessionCounts = new Map(sessions.map(({ holder, count }) => [holder, count]));
  const devicesOf = groupBy(devices, ({ owner }) => owner);

  function summarise({ id, name, roles, email }: KnownPerson, { ids = [id], ...facts }: Facts): ListedPerson {
    return {
      name,
      is_admin: false,
      roles,
      email,
      signed_on_at: null,
      asks: 0,
      sessions: ids.reduce((total, each) => total + (sessionCounts.get(each) ?? 0), 0),
      devices: ids.flatMap((each) => devicesOf.get(each) ?? []).map((device) => device.name),
      ids,
      ...facts,
    };
  }

  const accounts = signOns.map((signOn) => ({ ...signOn, ...personOfSignOn(signOn, now) }));
  const accountsOf = groupBy(accounts, ({ name }) => name);
  const people = [
    summarise(ADMIN, { kind: 'admin', status: 'active', is_admin: true }),
    ...viewers
      .map(personOfViewer)
      .map((viewer) =>
        summarise(viewer, { kind: 'viewer', status: hasAccess(viewer) ? 'active' : 'revoked' }),
      ),
    ...holdersOfNames(signOns, now).map((holder) => {
      const namesakes = accountsOf.get(holder.name) ?? [];
      const own = namesakes.find(({ id }) => id === holder.id);
      return summarise(holder, {
        kind: 'sign_on',
        status: hasAccess(holder) ? 'active' : own?.signed_out_at ? 'signed_out' : 'lapsed',
        is_admin: hasAccess(holder) && Boolean(own?.person.isAdmin),
        signed_on_at: own?.signed_on_at ?? null,
        ids: namesakes.map(({ id }) => id),
      });
    }),
  ];

  // Before people were recorded, a name lasted only as long as a session, while a device lasts for 30 days.
  const named = new Set(people.flatMap(({ ids }) => ids));
  const nameless = [...devicesOf].filter(([id]) => id.startsWith('subject:') && !named.has(id));
  return (await withAskCounts(db, people)).concat(
    nameless.map(([id, owned]) => {
      const fleets = owned.flatMap((device) => (device.fleets === 'all' ? [EVERY_FLEET] : device.fleets));
      const person = { id, name: id, roles: rolesIn(fleets, 'reader'), email: null };
      return summarise(person, { kind: 'sign_on', status: 'active' });
    }),
  );
}

async function withAskCounts(db: Database, people: ListedPerson[]): Promise<ListedPerson[]> {
  const buckets = BUCKETS.filter(({ state, category }) => category === 'attention' && state !== 'archived');
  const owned: Rows<{ owner: string | null; count: number }> = sql`
    SELECT owner, count(*) FROM cards
    WHERE owner = ANY(${people.map(({ name }) => name)}::text[]) AND shelf = ANY(${buckets.map(bucketNumber)}::smallint[])
    GROUP BY owner`;
  const [rows] = await select(db, owned);
  const counts = new Map(rows.map(({ owner, count }) => [owner, count]));
  return people.map((person) => ({ ...person, asks: counts.get(person.name) ?? 0 }));
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}
