import type { NewReport } from '@agent-center/client';
import { CLIENTS, type HarnessId } from '@agent-center/contracts/clients';
import { oneLine } from '../../common/output.ts';
import type { SessionOrigin } from '../harnesses/harness.ts';
import { runIdOf, windowOf } from '../hook/wording.ts';
import type { SessionRun } from './session-run.ts';

/** A working session reports at most this often. */
export const HEARTBEAT_MS = 2 * 60_000;
/** No hook fires during a tool call, so this has to outlast a long build. */
export const DEADLINE_MS = 20 * 60_000;

/** Each report says everything, so that it makes up for one that never arrived. */
export function reportOf(harness: HarnessId, origin: SessionOrigin, run: SessionRun, now: number): NewReport {
  const deadline = run.isOver ? 1 : DEADLINE_MS / 1000;
  return {
    run_id: runIdOf(origin),
    name: oneLine(`${windowOf(run.folder, origin)}: ${run.task ?? CLIENTS[harness].name}`),
    state: run.state,
    detail: run.detail,
    folder: run.folder,
    expect_again_in: run.state === 'working' ? deadline : undefined,
    at: new Date(now).toISOString(),
  };
}
