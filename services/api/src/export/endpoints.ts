import { isDeepStrictEqual } from 'node:util';
import { type Filter, routes, type State, STATES, statesIn } from '@agent-center/contracts';
import { type Call, type Endpoint, Problem, RESPONDED } from '@agent-center/runtime';
import { exportAudit, exportCards } from '@agent-center/store';
import type { Guards } from '../access/guards.ts';
import type { Reader } from '../access/identity.ts';
import type { ApiContext } from '../context.ts';
import { checkFilter } from '../feed/check-filter.ts';
import { withNamesResolved } from '../feed/named-filter.ts';
import { checkPeriod } from '../period.ts';
import { RunningExports } from './running-exports.ts';
import { type Export, headersFor, sendExport } from './send-export.ts';

type ExportRoute = typeof routes.exportCards | typeof routes.exportAudit;

/** A list is of open cards. An export is of all three states, unless it names some or leaves some out. */
function exportedStates(filter: Filter): State[] {
  return statesIn(
    filter,
    STATES.filter((state) => state === 'open' || filter[state] !== false),
  );
}

export function exportEndpoints(context: ApiContext, guards: Guards, closing: AbortSignal): Endpoint[] {
  const { on, db } = context;
  const running = new RunningExports(closing);

  async function send(
    route: ExportRoute,
    { req, res, caller, query }: Call<ExportRoute, Reader>,
    { subject, pages }: Pick<Export, 'subject' | 'pages'>,
  ): Promise<typeof RESPONDED> {
    checkPeriod(query);

    // An export can run for hours, and must not outlast the credential or the roles that it began with.
    async function checkAccess(): Promise<void> {
      const { grant } = await guards[route.access](req, route);
      if (!isDeepStrictEqual(grant, caller.grant))
        throw new Problem('forbidden', 'Your roles have changed. Start the export again.');
    }

    if (req.method === 'HEAD') res.writeHead(200, headersFor(subject, query)).end();
    else await running.run(caller.id, res, () => sendExport(res, { ...query, subject, pages, checkAccess }));
    return RESPONDED;
  }

  return [
    on(routes.exportCards, async (call) => {
      const { caller, query } = call;
      const states = exportedStates(query);
      checkFilter(query, states);
      const filter = await withNamesResolved(context, caller, query);
      const pages = exportCards(db, caller.grant, { ...filter, states });
      return send(routes.exportCards, call, { subject: 'cards', pages });
    }),

    on(routes.exportAudit, (call) =>
      send(routes.exportAudit, call, {
        subject: 'audit',
        pages: exportAudit(db, call.caller.grant, call.query),
      }),
    ),
  ];
}
