import { isRecord, type Outcome, RESULTS } from '@agent-center/contracts';
import type { Runtime, Wakeups } from '@agent-center/runtime';
import type { QueuedJob } from '@agent-center/runtime/queue';
import { Counter, Histogram } from 'prom-client';
import type { Applied } from '../apply/apply-messages.ts';

/** `applied` has one entry for each message of the jobs, in order. */
export type ReportOutcomes = (jobs: readonly QueuedJob[], applied: readonly Applied[]) => void;

/** Reports the outcomes of a commit to the ingest processes that wait for them, to the log and to the metrics. */
export function outcomeReporter({ log, metrics }: Runtime, wakeups: Wakeups): ReportOutcomes {
  const results = new Counter({
    name: 'agent_center_messages_applied_total',
    help: 'Fires, resolves, reports of runs and messages of spans taken from the queue, by result',
    labelNames: ['result'],
    registers: [metrics],
  });
  // Start every series at 0, because Prometheus sees no increase in one that first appears at 1.
  for (const result of [...RESULTS, 'set_aside']) results.inc({ result }, 0);
  const delay = new Histogram({
    name: 'agent_center_apply_delay_seconds',
    help: 'From a job entering the queue to its commit',
    buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 300],
    registers: [metrics],
  });

  return (jobs, applied) => {
    const replies = new Map<string, Outcome[]>();
    const countsByResult = new Map<string, number>();
    let position = 0;
    for (const { addedAt, reply_to = '', messages } of jobs) {
      const waitedFor = replies.get(reply_to) ?? [];
      for (const message of messages) {
        const outcome = applied[position++] as Applied;
        const { request_id, reply } = isRecord(message) ? message : {};
        const { id, result, card_id, reason } = outcome;
        if (reply) waitedFor.push(outcome);
        countsByResult.set(result, (countsByResult.get(result) ?? 0) + 1);
        if (result === 'set_aside')
          log.error(
            { request_id, message_id: id, reason },
            'A message was set aside; see `agent-center queue`',
          );
        else log.debug({ request_id, message_id: id, result, card_id }, 'Applied a message');
      }
      if (reply_to && waitedFor.length > 0) replies.set(reply_to, waitedFor);
      delay.observe(Math.max(0, Date.now() - addedAt) / 1000);
    }
    for (const [replyTo, outcomes] of replies) wakeups.publish(`outcomes:${replyTo}`, outcomes);
    for (const [result, count] of countsByResult) results.inc({ result }, count);
  };
}
