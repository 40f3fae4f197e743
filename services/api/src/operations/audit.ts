import { routes } from '@agent-center/contracts';
import type { Endpoint } from '@agent-center/runtime';
import { listAudit } from '@agent-center/store';
import { z } from 'zod';
import type { ApiContext } from '../context.ts';
import { readCursor, toPage } from '../paging.ts';

export function auditEndpoint({ on, db }: ApiContext): Endpoint {
  return on(routes.listAudit, async ({ caller, query: { limit, cursor } }) => {
    const found = await listAudit(db, caller.grant, limit + 1, readCursor(z.int(), cursor));
    return { status: 200, body: toPage(found, limit, ({ id }) => Number(id)) };
  });
}
