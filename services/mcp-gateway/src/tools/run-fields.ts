import {
  type Client,
  type PostOptions,
  ProblemError,
  type RunChange,
  UnreachableError,
} from '@agent-center/client';
import { runReportFields } from '@agent-center/contracts';

/** A model reports its run along with a post, which spares it a second call and every host another tool. */
export const runFields = {
  run_name: runReportFields.name.describe('With run_id: what the run is for, in a few words'),
  run_link: runReportFields.link.describe('With run_id: an http(s) link to where a person can watch the run'),
  run_state: runReportFields.state.describe('With run_id: "done" or "failed" on the last post of the run'),
};

/** Returns warnings. It never fails the call, or the model would send a post again that was taken. */
export async function reportRun(
  ingest: Client,
  run_id: string | undefined,
  change: RunChange,
  options: PostOptions,
): Promise<string[]> {
  if (!Object.values(change).some(Boolean)) return [];
  if (!run_id) return ['run_name, run_link and run_state were ignored, because there is no run_id.'];
  try {
    return (await ingest.reportRun({ run_id, ...change }, options)).warnings ?? [];
  } catch (error) {
    if (!(error instanceof ProblemError || error instanceof UnreachableError)) throw error;
    return ['The post was taken, but its run could not be reported now.'];
  }
}
