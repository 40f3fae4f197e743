import { routes } from '@agent-center/contracts';
import { OWNER_ACTIONS } from '@agent-center/contracts/lifecycle';
import type { Endpoint } from '@agent-center/runtime';
import type { ApiContext } from '../context.ts';
import { changeOwnerOfBlocker } from './blocker-owner.ts';
import { changeOwnerOfCard } from './owner-actions.ts';

export function ownerEndpoints(context: ApiContext): Endpoint[] {
  const { on } = context;
  return OWNER_ACTIONS.flatMap((action) => [
    on(routes[action], async ({ caller, params, body }) => ({
      status: 200,
      body: await changeOwnerOfCard(context, caller, params.id, { ...body, action }),
    })),

    on(routes[`${action}Blocker`], async ({ caller, params, body }) => {
      const { undo, ...result } = await changeOwnerOfBlocker(context, caller, params.id, { ...body, action });
      return { status: 200, body: body?.undoable ? { ...result, undo } : result };
    }),
  ]);
}
