import { isDeepStrictEqual } from 'node:util';
import {
  changedFleetSettings,
  defaultFleetSettings,
  describeErrors,
  exceededMaximums,
  type FleetChange,
  FleetName,
  routes,
  text,
} from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import {
  audited,
  type AuditedChange,
  changeCredentials,
  deleteEmptyFleet,
  deleteRunsOfRevoked,
  findFleetContents,
  type FleetContents,
  listFleetDetails,
  listFleetSettings,
  saveFleetSettings,
  type Transaction,
} from '@agent-center/store';
import type { Reader } from '../access/identity.ts';
import { requireRole, requireRoleOver } from '../access/require-role.ts';
import type { ApiContext } from '../context.ts';
import { readCursor, toPage } from '../paging.ts';
import { noSuchFleet, requireFleet } from './require-fleet.ts';

type FleetAudit = Pick<AuditedChange, 'action' | 'detail'>;

function fleetNamed(sent: string): string {
  const name = FleetName.safeParse(sent).data;
  if (name === undefined) throw noSuchFleet();
  return name;
}

function notEmpty(contents: FleetContents): Problem {
  const move = '`agent-center agent move`';
  if (contents.kind === 'cards')
    return new Problem(
      'conflict',
      `This fleet still has cards. Move their agents to another fleet with ${move}, or delete the cards. If an agent has just been moved, try again shortly.`,
    );
  return new Problem(
    'conflict',
    contents.kind === 'agent'
      ? `This fleet still has agents, such as "${contents.slug}". Move them with ${move}, or revoke them.`
      : `The revoked agent "${contents.slug}" would register again if it were deleted. Move it with ${move} first.`,
  );
}

export function fleetSettingsEndpoints(context: ApiContext): Endpoint[] {
  const { on, db, wakeups, settings } = context;
  const retentionDays = settings.RETENTION_DAYS;

  /** The lock is that under which agents join a fleet, and by which ingest finds its limit. */
  async function changeFleet(
    caller: Reader,
    name: string,
    change: (tx: Transaction) => Promise<FleetAudit | undefined>,
  ): Promise<void> {
    await audited(
      db,
      (tx) => changeCredentials(tx, change),
      (entry) => ({ ...entry, by: caller.name, target: name, fleets: [name] }),
    );
    wakeups.publish('credentials', null);
  }

  async function set(
    tx: Transaction,
    caller: Reader,
    name: string,
    change: FleetChange,
  ): Promise<FleetAudit | undefined> {
    const [declared] = await listFleetSettings(tx, [name]);
    const current = declared ?? defaultFleetSettings(name);
    const options = { setsMaximums: caller.grant === 'all', retentionDays };
    const next = changedFleetSettings(current, change, options);
    const errors = exceededMaximums(current, next, options);
    if (errors.length > 0) throw new Problem('forbidden', describeErrors(errors), { errors });
    if (isDeepStrictEqual(next, declared)) return undefined;
    await saveFleetSettings(tx, [next]);
    return { action: declared ? 'fleet.change' : 'fleet.add', detail: next };
  }

  /** Throws unless the caller may delete the fleet as it is now. Returns whether it is declared. */
  async function checkDeletable(tx: Transaction, caller: Reader, name: string): Promise<boolean> {
    const [declared] = await listFleetSettings(tx, [name]);
    // Otherwise a fleet's admin could be rid of its limits by deleting it and adding an agent.
    if (caller.grant !== 'all' && (declared?.max_rate_limit_per_minute || declared?.max_retention_days))
      throw new Problem('forbidden', 'An admin of every fleet set its limits, so only they can delete it.');
    const contents = await findFleetContents(tx, name);
    if (contents) throw notEmpty(contents);
    return declared !== undefined;
  }

  async function remove(tx: Transaction, caller: Reader, name: string): Promise<FleetAudit> {
    const isDeclared = await checkDeletable(tx, caller, name);
    const agents = await deleteEmptyFleet(tx, name);
    if (!isDeclared && agents.length === 0) throw noSuchFleet();
    return { action: 'fleet.delete', detail: { names: agents } };
  }

  return [
    on(routes.listFleets, async ({ caller, query: { q, limit, cursor } }) => {
      const query = { q, limit: limit + 1, after: readCursor(text(1000), cursor) };
      const found = await listFleetDetails(db, caller.grant, query, { retentionDays, now: new Date() });
      return { status: 200, body: toPage(found, limit, ({ name }) => name) };
    }),

    on(routes.getFleet, async ({ caller, params }) => ({
      status: 200,
      body: await requireFleet(context, caller.grant, fleetNamed(params.name)),
    })),

    on(routes.setFleet, async ({ caller, params: { name }, body }) => {
      requireRole(caller, 'fleet_admin', name);
      await changeFleet(caller, name, (tx) => set(tx, caller, name, body));
      return { status: 200, body: await requireFleet(context, caller.grant, name) };
    }),

    on(routes.deleteFleet, async ({ caller, params }) => {
      const name = fleetNamed(params.name);
      requireRoleOver(caller, 'fleet_admin', name, noSuchFleet);
      await checkDeletable(db, caller, name);
      await deleteRunsOfRevoked(db, name);
      await changeFleet(caller, name, (tx) => remove(tx, caller, name));
      return { status: 204 };
    }),
  ];
}
