import { type Client, type NewReport, type PostOptions, ProblemError } from '@agent-center/client';

/** A server from before runs lacks the route. That is no error, since it still takes the run's cards. */
export async function sendReport(client: Client, report: NewReport, options: PostOptions): Promise<void> {
  try {
    await client.reportRun(report, options);
  } catch (error) {
    if (!(error instanceof ProblemError && error.status === 404)) throw error;
  }
}
