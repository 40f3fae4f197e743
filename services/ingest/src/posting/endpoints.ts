import { KEY_REUSED, postFields, routes, runReportFields, warningsAbout } from '@agent-center/contracts';
import { type Endpoint, invalid } from '@agent-center/runtime';
import { Scrub, type Scrubber } from '@agent-center/secrets/scrubber';
import type { ImplementForAgents } from '../agents/guard.ts';
import { postBatch } from './batch.ts';
import { envelopeFor } from './envelope.ts';
import type { Intake } from './intake.ts';
import { queuedReply } from './queued-reply.ts';

export function postingEndpoints(
  on: ImplementForAgents,
  intake: Intake,
  scrubber: Scrubber,
  basePath: string,
): Endpoint[] {
  const post = on(routes.post, async (call) => {
    const envelope = envelopeFor(call, 'card');
    const scrub = new Scrub(scrubber);
    const idempotency_key = scrub.key('idempotency-key', call.headers['idempotency-key']);
    const { outcomes } = await intake(call.caller, [
      { kind: 'fire', ...envelope, idempotency_key, post: scrub.post(call.body) },
    ]);

    const { result, card } = outcomes[0] ?? {};
    const warnings = scrub.warnings(warningsAbout(call.sent, postFields));
    if (result === 'key_reused') throw invalid([{ loc: 'idempotency-key', msg: KEY_REUSED }]);
    if (!card) return queuedReply(basePath, envelope.id, warnings);
    const body = warnings ? { ...card, warnings } : card;
    if (result === 'replayed') return { status: 200, headers: { 'idempotent-replayed': 'true' }, body };
    return { status: result === 'created' ? 201 : 200, body };
  });

  return [
    { ...post, hot: true },

    on(routes.postBatch, (call) => postBatch(call, intake, scrubber)),

    on(routes.resolve, async (call) => {
      const envelope = envelopeFor(call, 'id');
      const scrub = new Scrub(scrubber);
      const { outcomes } = await intake(call.caller, [
        { kind: 'resolve', ...envelope, group_key: scrub.key('group_key', call.body.group_key) },
      ]);

      const [outcome] = outcomes;
      const warnings = scrub.warnings();
      if (!outcome || outcome.result === 'set_aside') return queuedReply(basePath, envelope.id, warnings);
      return {
        status: 200,
        body: { resolved: outcome.result === 'resolved', id: outcome.card_id, warnings },
      };
    }),

    on(routes.reportRun, async (call) => {
      const envelope = envelopeFor(call, 'id');
      const scrub = new Scrub(scrubber);
      const idempotency_key = scrub.key('idempotency-key', call.headers['idempotency-key']);
      const report = scrub.runReport(call.body);
      const { outcomes } = await intake(call.caller, [{ kind: 'run', ...envelope, idempotency_key, report }]);

      const id = outcomes[0]?.run;
      const warnings = scrub.warnings(warningsAbout(call.sent, runReportFields));
      if (!id) return queuedReply(basePath, envelope.id, warnings);
      return { status: 200, body: { id, run_id: report.run_id, warnings } };
    }),
  ];
}
