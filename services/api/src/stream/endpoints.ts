import { routes } from '@agent-center/contracts';
import { type Endpoint, RESPONDED } from '@agent-center/runtime';
import type { ApiContext } from '../context.ts';
import { parseEventId } from './frames.ts';
import type { Hub } from './hub.ts';

export function streamEndpoints({ on }: ApiContext, hub: Hub): Endpoint[] {
  return [
    on(routes.stream, ({ req, res, caller, headers, query }) => {
      if (req.method === 'HEAD') return { status: 200 };
      // The header wins: a browser that reconnects sends its newest id there, and the same URL.
      const lastId = headers['last-event-id'] ?? query.last_event_id;
      const hearsChannels = query.channels && caller.grant === 'all';
      hub.join(res, caller, lastId === undefined ? undefined : parseEventId(lastId), hearsChannels);
      return RESPONDED;
    }),
  ];
}
