import type { Run } from './run.ts';
import type { ReportedState } from './state.ts';

/** A run as the code that changes it sees it. */
export interface StoredRun extends Omit<Run, 'agent_name' | 'agent_slug' | 'ask' | 'open_asks' | 'ended_at'> {
  reported_state: ReportedState | null;
  /** The time of its latest report of a state or a detail, by its sender's clock. */
  reported_at: string | null;
  /** The length of its deadline, in seconds. */
  expect_again_in: number | null;
  has_open_ask: boolean;
  /** Its deadline counts from this: its last post or report, or the end of the ask that it waited on. */
  quiet_since: string;
  /** Whether a worker has found it quiet for too long. */
  is_overdue: boolean;
  /** When a worker next looks whether it has been. */
  check_at: string | null;
  /** The number of its last step. */
  steps: number;
}
