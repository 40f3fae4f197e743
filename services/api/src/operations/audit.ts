import { routes } from '@agent-center/contracts';
import type { Endpoint } from '@agent-center/runtime';
import { listAudit } from '@agent-center/store';
import { z } from 'zod';
import type { ApiContext } from '../context.ts';
import { readCursor, toPage } from '../paging.ts';
import { checkPeriod } from '../period.ts';

export function auditEndpoint({ on, db }: ApiContext): Endpoint {
  return on(routes.listAudit, async ({ caller, query }) => {
    checkPeriod(query);
    const { limit, cursor } = query;
    const after = readCursor(z.int(), cursor);
    const found = await listAudit(db, caller.grant, { ...query, limit: limit + 1, after });
    return { status: 200, body: toPage(found, limit, ({ id }) => Number(id)) };
  });
}
