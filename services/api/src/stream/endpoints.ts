import { routes } from '@agent-center/contracts';
import { type Endpoint, RESPONDED } from '@agent-center/runtime';
import type { ApiContext } from '../context.ts';
import { parseEventId } from './frames.ts';
import type { StreamManager } from './stream-manager.ts';

export function streamEndpoints({ on }: ApiContext, streams: StreamManager): Endpoint[] {
  return [
    on(routes.stream, ({ req, res, caller, headers, query }) => {
      if (req.method === 'HEAD') return { status: 200 };
      // The header wins: a browser reconnects with its newest id there, while its URL still has the first one.
      const lastId = headers['last-event-id'] ?? query.last_event_id;
      const cursor = lastId === undefined ? undefined : parseEventId(lastId);
      streams.open(res, caller, cursor, { ...query, channels: query.channels && caller.grant === 'all' });
      return RESPONDED;
    }),
  ];
}
