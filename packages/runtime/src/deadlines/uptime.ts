import type { UptimeSpan } from '@agent-center/contracts/lifecycle';
import type { Heartbeat } from '../wakeups/wakeups.ts';

export const HEARTBEAT_MS = 500;

/** A gap of this length with no heartbeat from any ingest process counts as an outage. */
const OUTAGE_GAP_MS = 3000;

/**
 * Merges heartbeats into a record of how long ingest has been accepting posts. Each ingest process publishes
 * the merged record in its own heartbeats, so the record survives a rolling restart.
 */
export class IngestUptime {
  #latest: Heartbeat | undefined;

  get latest(): Heartbeat | undefined {
    return this.#latest;
  }

  record(heartbeat: Heartbeat): Heartbeat {
    const last = this.#latest ?? heartbeat;
    // A heartbeat can arrive after a newer one, and must not hide an outage between the two.
    const [earlier, later] = last.upSince <= heartbeat.upSince ? [last, heartbeat] : [heartbeat, last];
    const isUnbroken = later.upSince <= earlier.at + OUTAGE_GAP_MS;
    const refusals = [last, heartbeat].flatMap(({ refusedFleets = [] }) => refusedFleets);
    return (this.#latest = {
      at: Math.max(last.at, heartbeat.at),
      upSince: isUnbroken ? earlier.upSince : later.upSince,
      refusedAt: Math.max(last.refusedAt, heartbeat.refusedAt),
      refusedFleets: [...new Map(refusals.sort(([, a], [, b]) => a - b))],
    });
  }
}

/** The last time at which a post of this fleet may have been unable to get in. */
export function outageEndOf({ upSince, refusedAt, refusedFleets }: Heartbeat, fleet: string): number {
  return Math.max(upSince, refusedAt, refusedFleets?.find(([name]) => name === fleet)?.[1] ?? 0);
}

/** The spans that have lasted up to this heartbeat: that of all fleets, and that of each fleet that was refused. */
export function currentSpansOf(heartbeat: Heartbeat): UptimeSpan[] {
  const fleets = ['', ...(heartbeat.refusedFleets ?? []).map(([name]) => name)];
  return fleets.map((fleet) => ({
    fleet,
    since: new Date(outageEndOf(heartbeat, fleet)).toISOString(),
    until: new Date(heartbeat.at).toISOString(),
  }));
}
