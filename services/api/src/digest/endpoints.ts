import { type Period, routes } from '@agent-center/contracts';
import { type Endpoint, invalid, Problem } from '@agent-center/runtime';
import { coveredUntil, digestContentOf, readDigest } from '@agent-center/store/digest';
import type { ApiContext } from '../context.ts';
import { checkPeriod } from '../period.ts';
import { NO_PAGERDUTY_DIGESTS } from '../pings/destination-digest.ts';
import { requireManagedDestination } from '../pings/managed-destinations.ts';
import { sendPingNow } from '../pings/test-ping.ts';

const DEFAULT_PERIOD_MS = 86_400_000;

/** Postgres has no year 0, and the earlier period starts weeks before this one. */
const EARLIEST = new Date(0).toISOString();

function periodOf({ since, until }: Period): Period & { since: string } {
  const end = until ?? new Date().toISOString();
  const start = since ?? new Date(Date.parse(end) - DEFAULT_PERIOD_MS).toISOString();
  const period = { since: start < EARLIEST ? EARLIEST : start, until };
  checkPeriod(period);
  if (period.since > end) throw invalid([{ loc: 'since', msg: 'Send a time in the past.' }]);
  return period;
}

export function digestEndpoints(context: ApiContext): Endpoint[] {
  const { on, db } = context;
  return [
    on(routes.getDigest, async ({ caller, query }) => ({
      status: 200,
      body: await readDigest(db, caller.grant, { ...periodOf(query), fleet: query.fleet }),
    })),

    on(routes.sendDigest, async ({ caller, params, query }) => {
      const { id, kind, match, digest: stored } = await requireManagedDestination(db, caller, params.id);
      if (kind === 'pagerduty') throw new Problem('conflict', NO_PAGERDUTY_DIGESTS);
      const { until = new Date().toISOString() } = query;
      const since = query.since ?? (stored && !query.until ? coveredUntil(stored) : undefined);
      const digest = await readDigest(db, 'all', { ...periodOf({ since, until }), fleet: match.fleet });
      const content = digestContentOf(digest, stored?.schedule.time_zone ?? 'UTC');
      return { status: 200, body: await sendPingNow(context, id, content) };
    }),
  ];
}
