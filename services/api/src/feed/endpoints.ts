import { hash } from 'node:crypto';
import { routes, statesIn } from '@agent-center/contracts';
import type { Endpoint } from '@agent-center/runtime';
import { listOccurrences, readCardDetail, readFacets } from '@agent-center/store';
import { z } from 'zod';
import type { ApiContext } from '../context.ts';
import { readCursor, toPage } from '../paging.ts';
import { checkPeriod } from '../period.ts';
import { noSuchCard, readCardPage } from './card-page.ts';
import { checkFilter } from './check-filter.ts';
import { withNamesResolved } from './named-filter.ts';

export function feedEndpoints(context: ApiContext): Endpoint[] {
  const { on, db } = context;
  return [
    on(routes.listCards, async ({ caller, query }) => ({
      status: 200,
      body: await readCardPage(db, caller.grant, {
        ...(await withNamesResolved(context, caller, query)),
        states: statesIn(query),
      }),
    })),

    on(routes.getFacets, async ({ caller: { grant, name }, query, headers: sent }) => {
      checkFilter(query);
      const states = statesIn(query);
      const body = await readFacets(db, grant, states, name);
      // The tag covers the whole body, because a restored database can give one version to two different bodies.
      const etag = `"${hash('sha1', JSON.stringify([body, grant, ...states]), 'base64url')}"`;
      const headers = { etag, 'cache-control': 'private, no-cache' };
      if (sent['if-none-match']?.includes(etag)) return { status: 304, headers };
      return { status: 200, headers, body };
    }),

    on(routes.getCard, async ({ caller, params }) => {
      const card = await readCardDetail(db, caller.grant, params.id);
      if (!card) throw noSuchCard();
      return { status: 200, body: card };
    }),

    on(routes.listOccurrences, async ({ caller, params, query }) => {
      checkPeriod(query);
      const { limit, cursor } = query;
      const after = readCursor(z.int(), cursor);
      const found = await listOccurrences(db, caller.grant, params.id, { ...query, limit: limit + 1, after });
      if (!found) throw noSuchCard();
      return { status: 200, body: toPage(found, limit, ({ number }) => number) };
    }),
  ];
}
