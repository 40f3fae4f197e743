import { occasionalWarning, poll, type Runtime, within } from '@agent-center/runtime';
import { type Database, recordThrottles, type Throttle, THROTTLE_UNITS } from '@agent-center/store';
import { Counter } from 'prom-client';
import { WINDOW_MS } from './windows.ts';

const REPORT_MS = 1000;

/** What a rate limit refused of one request. */
export interface Refusal extends Pick<Throttle, 'scope' | 'subject' | 'unit' | 'refused'> {
  perMinute: number;
  waitMs: number;
}

export type ReportRefusal = (agentId: string, refusal: Refusal) => void;

/**
 * Tells the workers who is being refused, so that they raise a card. Refusals are summed in memory, so a flood costs
 * one write a second, and none of it waits behind the flood in the queue.
 */
export function startThrottleReporter(
  db: Database,
  { log, metrics }: Runtime,
): { report: ReportRefusal; stop: () => Promise<void> } {
  const unreported = new Map<string, Throttle>();
  const throttled = new Counter({
    name: 'agent_center_throttled_total',
    help: 'Posts, reports of runs and signals that a rate limit refused',
    labelNames: ['scope', 'unit'],
    registers: [metrics],
  });
  for (const scope of ['agent', 'fleet'])
    for (const unit of ['posts', 'reports']) throttled.inc({ scope, unit }, 0);
  throttled.inc({ scope: 'agent', unit: 'signals' }, 0);

  function add(throttle: Throttle): void {
    const key = `${throttle.scope} ${throttle.subject}`;
    const earlier = unreported.get(key);
    if (!earlier) return void unreported.set(key, throttle);
    earlier.refused += throttle.refused;
    const { unit, per_minute } = throttle;
    if (THROTTLE_UNITS.indexOf(unit) >= THROTTLE_UNITS.indexOf(earlier.unit))
      Object.assign(earlier, { unit, per_minute });
    if (throttle.until > earlier.until) earlier.until = throttle.until;
  }

  async function flush(): Promise<undefined> {
    if (unreported.size === 0) return;
    const throttles = [...unreported.values()];
    unreported.clear();
    await recordThrottles(db, throttles).catch((error: unknown) => {
      throttles.forEach(add);
      throw error;
    });
  }

  const onError = occasionalWarning(log, 'Throttling cannot be reported now');
  const poller = poll(flush, { everyMs: REPORT_MS, onError });
  return {
    report(agent_id, { scope, subject, unit, refused, perMinute, waitMs }) {
      throttled.inc({ scope, unit }, refused);
      const now = Date.now();
      // An overdraft can make the wait hours long, and a raised limit ends it early.
      const until = new Date(now + Math.min(waitMs, WINDOW_MS)).toISOString();
      add({
        scope,
        subject,
        agent_id,
        unit,
        per_minute: perMinute,
        refused,
        since: new Date(now).toISOString(),
        until,
      });
    },
    stop: async () => void (await within(REPORT_MS, poller.stop().then(flush).catch(onError))),
  };
}
