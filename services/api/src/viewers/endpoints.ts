import { routes } from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import {
  addViewer,
  audited,
  listViewers,
  revokeViewer,
  rotateViewer,
  type Transaction,
} from '@agent-center/store';
import { deleteDestinations } from '@agent-center/store/pings';
import { type Reader, idOfViewer } from '../access/identity.ts';
import type { ApiContext } from '../context.ts';

export function viewerEndpoints({ on, db, wakeups }: ApiContext): Endpoint[] {
  /** Rotates or revokes a viewer's token. Whoever held the old token also loses their streams and devices. */
  async function invalidateToken<Result>(
    { name: by }: Reader,
    action: 'viewer.rotate' | 'viewer.revoke',
    sentLabel: string,
    change: (tx: Transaction, label: string) => Promise<Result>,
  ): Promise<NonNullable<Result>> {
    const label = sentLabel.normalize();
    async function deleteDevicesAndChange(tx: Transaction): Promise<Result> {
      await deleteDestinations(tx, { owner: idOfViewer(label) });
      return change(tx, label);
    }
    const result = await audited(db, deleteDevicesAndChange, () => ({ by, action, target: label }));
    if (!result)
      throw new Problem(
        'not-found',
        'There is no viewer with that label. `agent-center viewer list` shows them.',
      );
    wakeups.publish('credentials', null);
    return result;
  }

  return [
    on(routes.listViewers, async () => ({ status: 200, body: await listViewers(db) })),

    on(routes.addViewer, async ({ caller, body }) => {
      const viewer = await audited(
        db,
        (tx) => addViewer(tx, body, new Date()),
        ({ label, fleets }) => ({ by: caller.name, action: 'viewer.add', target: label, detail: { fleets } }),
      );
      if (!viewer)
        throw new Problem('conflict', 'A viewer has that label. Choose another, or revoke that one first.');
      return { status: 201, body: viewer };
    }),

    on(routes.rotateViewer, async ({ caller, params }) => ({
      status: 200,
      body: await invalidateToken(caller, 'viewer.rotate', params.label, rotateViewer),
    })),

    on(routes.revokeViewer, async ({ caller, params }) => {
      await invalidateToken(caller, 'viewer.revoke', params.label, (tx, label) =>
        revokeViewer(tx, label, new Date()),
      );
      return { status: 204 };
    }),
  ];
}
