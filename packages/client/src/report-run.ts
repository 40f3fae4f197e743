import type { SentRunReport } from '@agent-center/contracts';
import { shorten } from '@agent-center/contracts/shorten';
import { type PostOptions, preferOf, type Queued, type Warned } from './posting.ts';
import type { Transport } from './transport.ts';

export type NewReport = SentRunReport;

export type Reported = Warned & ({ status: 'reported'; id: string } | Queued);

export async function reportRun(
  transport: Transport,
  report: NewReport,
  options: PostOptions,
): Promise<Reported> {
  const reply = await transport.callWithRetries('POST /api/v1/ingest/runs', {
    body: shorten(report),
    headers: { prefer: preferOf(options) },
    signal: options.signal,
  });
  if (reply.status === 202) return reply.body;
  const { run_id, ...reported } = reply.body;
  return { status: 'reported', ...reported };
}
