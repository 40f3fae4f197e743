import { occasionalWarning, poll, type Poller, type Runtime } from '@agent-center/runtime';
import type { Transport } from '@agent-center/runtime/queue';
import { type Database, firstDueByFleet, sendDueSteps } from '@agent-center/store';
import { Counter, Gauge } from 'prom-client';
import { BacklogGate } from './backlog-gate.ts';

const POLL_MS = 500;
const MIN_PAUSE_MS = 50;

/** The fleets that have steps due share this many in a round. */
const STEPS_PER_ROUND = 200;
const MIN_STEPS_PER_FLEET = 10;

/** While posts are queued, a fleet with many steps due rests this many times as long as it worked. */
const REST_RATIO = 19;
const MAX_REST_MS = 5000;
const REST_AFTER_FAILURE_MS = 2000;

/** Sends the steps that come due. Fleets take turns, so neither one's storm nor its backlog holds up another's. */
export function watchSteps({ settings, log, metrics }: Runtime, db: Database, transport: Transport): Poller {
  const queue = transport.messageQueue('posts');
  const onError = occasionalWarning(log, 'Asks cannot be escalated now');
  const gate = new BacklogGate();
  const restsUntil = new Map<string, number>();
  const steps = new Counter({
    name: 'agent_center_escalation_steps_total',
    help: 'Steps of escalations, by whether they were sent or had nowhere to go',
    labelNames: ['result'],
    registers: [metrics],
  });
  for (const result of ['sent', 'reached_nobody']) steps.inc({ result }, 0);
  const delay = new Gauge({
    name: 'agent_center_escalation_delay_seconds',
    help: 'How long the oldest step that is due has waited to be sent',
    registers: [metrics],
  });

  /** Returns how long the fleet is to rest. */
  async function takeTurn(fleet: string, until: number, limit: number, restRatio: number): Promise<number> {
    const started = performance.now();
    const due = { fleet, until: new Date(until).toISOString(), limit, hasMail: Boolean(settings.SMTP_FROM) };
    const { hasMore, reached } = await sendDueSteps(db, due);
    for (const each of reached) steps.inc({ result: each ? 'sent' : 'reached_nobody' });
    if (hasMore) return Math.min(MAX_REST_MS, (performance.now() - started) * restRatio);
    gate.reset(fleet);
    return 0;
  }

  async function runRound(): Promise<number> {
    const firsts = (await firstDueByFleet(db)).map(({ fleet, due_at }) => ({
      fleet,
      at: Date.parse(due_at),
    }));
    const now = Date.now();
    const earliest = firsts.reduce((first, { at }) => Math.min(first, at), Infinity);
    const due = new Set(firsts.flatMap(({ fleet, at }) => (at <= now ? fleet : [])));
    delay.set(Math.max(0, now - earliest) / 1000);
    gate.keepOnly(due);
    for (const [fleet, until] of restsUntil) if (until <= now) restsUntil.delete(fleet);
    if (due.size === 0) return earliest - now;

    const { ofAnyFleet, byFleet } = await queue.oldestJobs();
    const limit = Math.max(MIN_STEPS_PER_FLEET, Math.ceil(STEPS_PER_ROUND / due.size));
    const restRatio = byFleet.size > 0 ? REST_RATIO * due.size : 0;
    for (const fleet of due) {
      const until = gate.admit(fleet, Math.min(ofAnyFleet, byFleet.get(fleet) ?? Infinity), now);
      if (until === undefined || restsUntil.has(fleet)) continue;
      const restMs = await takeTurn(fleet, until, limit, restRatio).catch((error: unknown) => {
        onError(error);
        return REST_AFTER_FAILURE_MS;
      });
      restsUntil.set(fleet, Date.now() + restMs);
    }
    return byFleet.size > 0 ? POLL_MS / 2 : 0;
  }

  return poll(runRound, { everyMs: POLL_MS, minPauseMs: MIN_PAUSE_MS, onError });
}
