import { isDeepStrictEqual } from 'node:util';
import { type AuditAction, fleetsOf, highestRoles, routes, type Viewer } from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import {
  addViewer,
  audited,
  forgetSeen,
  listViewers,
  lockViewer,
  revokeViewer,
  rotateViewer,
  setViewerRoles,
  type Transaction,
} from '@agent-center/store';
import { deleteDestinations, setDeviceFleets } from '@agent-center/store/pings';
import { idOfViewer, type Reader } from '../access/identity.ts';
import type { ApiContext } from '../context.ts';
import { releaseLostAsks } from '../people/lost-asks.ts';
import { administersAll, requireGrantable, requireLockedViewer, requireRoom } from './permissions.ts';
import { rolesAfterChange, rolesOfNewViewer } from './sent-roles.ts';

export function viewerEndpoints(context: ApiContext): Endpoint[] {
  const { on, db, wakeups } = context;

  async function afterAccessChanged(caller: Reader, label: string): Promise<void> {
    await releaseLostAsks(context, idOfViewer(label.normalize()), caller.name);
    wakeups.publish('credentials', null);
  }

  /** Rotates or revokes a viewer's token. Whoever held the old token also loses their streams and devices. */
  async function invalidateToken<Result>(
    caller: Reader,
    action: AuditAction,
    label: string,
    change: (tx: Transaction, viewer: Viewer) => Promise<Result>,
  ): Promise<Result> {
    const { result } = await audited(
      db,
      async (tx) => {
        const viewer = await requireLockedViewer(tx, caller, label.normalize());
        await deleteDestinations(tx, { owner: idOfViewer(viewer.label) });
        return { viewer, result: await change(tx, viewer) };
      },
      ({ viewer }) => ({ by: caller.name, action, target: viewer.label, fleets: viewer.fleets }),
    );
    await afterAccessChanged(caller, label);
    return result;
  }

  return [
    on(routes.listViewers, async ({ caller }) => ({
      status: 200,
      body: await listViewers(db, caller.grant),
    })),

    on(routes.addViewer, async ({ caller, body: { label, ...access } }) => {
      const roles = rolesOfNewViewer(access);
      requireGrantable(caller, roles);
      const viewer = await audited(
        db,
        async (tx) => {
          // A new viewer takes over the name of a revoked one, which cards and escalations may still hold.
          const earlier = await lockViewer(tx, label);
          if (earlier && !administersAll(caller, earlier.roles))
            throw new Problem('conflict', 'That label is taken. Choose another.');
          const added = await addViewer(tx, { label, roles }, new Date());
          if (!added)
            throw new Problem(
              'conflict',
              'A viewer has that label. Choose another, or revoke that one first.',
            );
          if (earlier) await forgetSeen(tx, idOfViewer(label));
          await requireRoom(tx, caller, Object.keys(roles));
          return added;
        },
        ({ fleets }) => ({
          by: caller.name,
          action: 'viewer.add',
          target: label,
          detail: { fleets, roles },
          fleets,
        }),
      );
      return { status: 201, body: viewer };
    }),

    on(routes.changeViewer, async ({ caller, params, body }) => {
      const { after } = await audited(
        db,
        async (tx) => {
          const before = await requireLockedViewer(tx, caller, params.label.normalize());
          const roles = rolesAfterChange(before, body);
          requireGrantable(caller, roles);
          const after = await setViewerRoles(tx, before.label, roles);
          await requireRoom(
            tx,
            caller,
            Object.keys(roles).filter((fleet) => !Object.hasOwn(before.roles, fleet)),
          );
          await setDeviceFleets(tx, idOfViewer(after.label), after.fleets ?? 'all');
          return { before, after };
        },
        ({ before, after: { label, fleets, roles } }) =>
          isDeepStrictEqual(before.roles, roles)
            ? undefined
            : {
                by: caller.name,
                action: 'viewer.change',
                target: label,
                detail: { fleets, roles, earlier_roles: before.roles },
                fleets: fleetsOf(highestRoles(before.roles, roles)),
              },
      );
      await afterAccessChanged(caller, after.label);
      return { status: 200, body: after };
    }),

    on(routes.rotateViewer, async ({ caller, params }) => ({
      status: 200,
      body: await invalidateToken(caller, 'viewer.rotate', params.label, async (tx, viewer) => {
        const rotated = await rotateViewer(tx, viewer.label);
        if (viewer.revoked_at) await requireRoom(tx, caller, Object.keys(viewer.roles));
        return rotated;
      }),
    })),

    on(routes.revokeViewer, async ({ caller, params }) => {
      await invalidateToken(caller, 'viewer.revoke', params.label, (tx, { label }) =>
        revokeViewer(tx, label, new Date()),
      );
      return { status: 204 };
    }),
  ];
}
