import { routes } from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import { addViewer, listViewers, revokeViewer, rotateViewer } from '@agent-center/store';
import type { ApiContext } from '../context.ts';

function noSuchViewer(): Problem {
  return new Problem(
    'not-found',
    'There is no viewer with that label. `agent-center viewer list` shows them.',
  );
}

export function viewerEndpoints({ on, db, wakeups }: ApiContext): Endpoint[] {
  return [
    on(routes.listViewers, async () => ({ status: 200, body: await listViewers(db) })),

    on(routes.addViewer, async ({ body }) => {
      const viewer = await addViewer(db, body, new Date());
      if (!viewer)
        throw new Problem('conflict', 'A viewer has that label. Choose another, or revoke that one first.');
      return { status: 201, body: viewer };
    }),

    on(routes.rotateViewer, async ({ params }) => {
      const viewer = await rotateViewer(db, params.label.normalize());
      if (!viewer) throw noSuchViewer();
      wakeups.publish('credentials', null);
      return { status: 200, body: viewer };
    }),

    on(routes.revokeViewer, async ({ params }) => {
      if (!(await revokeViewer(db, params.label.normalize(), new Date()))) throw noSuchViewer();
      wakeups.publish('credentials', null);
      return { status: 204 };
    }),
  ];
}
