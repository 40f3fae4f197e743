import { routes } from '@agent-center/contracts';
import type { Endpoint } from '@agent-center/runtime';
import { refreshFeedChannels, searchSignals, toSignal } from '@agent-center/store/awareness';
import { z } from 'zod';
import type { ApiContext } from '../context.ts';
import { readCursor, toPage } from '../paging.ts';
import { hearingOf, requireSignal } from './listener.ts';

export function historyEndpoints({ on, db }: ApiContext): Endpoint[] {
  return [
    on(routes.rewind, async ({ caller, query: { channels, cursor, limit, ...filter } }) => {
      const hearing = hearingOf(caller, channels);
      await refreshFeedChannels(db, hearing);
      const found = await searchSignals(db, hearing, {
        ...filter,
        limit: limit + 1,
        beforeId: readCursor(z.int(), cursor),
      });
      const page = toPage(found, limit, ({ id }) => id);
      return { status: 200, body: { ...page, items: page.items.map((signal) => toSignal(signal)) } };
    }),

    on(routes.inspect, async ({ caller, params }) => {
      const hearing = hearingOf(caller);
      await refreshFeedChannels(db, hearing);
      return { status: 200, body: toSignal(await requireSignal(db, hearing, params.id)) };
    }),
  ];
}
