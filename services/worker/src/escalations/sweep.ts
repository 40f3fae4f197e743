import { type Log, occasionalWarning, poll, type Poller } from '@agent-center/runtime';
import {
  type Database,
  followRenamedDestinations,
  readSweepInputs,
  sweepAsks,
  type SweepPosition,
} from '@agent-center/store';

const POLL_MS = 1000;

/** After an escalation has changed, cards say the wrong thing until the sweep is done, so it pauses little. */
const PAUSE_RATIO = 2;

/** Otherwise it only looks for what an older replica wrote, and must cost posting next to nothing. */
const ROUTINE_PAUSE_RATIO = 100;
const ROUTINE_EVERY_MS = 10_000;

interface Sweep {
  /** What it brings the asks up to. */
  escalations: string;
  version: number;
  isRoutine: boolean;
  after?: SweepPosition;
  endedAt?: number;
}

/** Goes through the waiting asks whenever an escalation has changed, and now and then while the feed changes. */
export function keepAsksSwept(db: Database, log: Log): Poller {
  let last: Sweep | undefined;
  let followed: string | null | undefined;

  async function chooseSweep(): Promise<Sweep | undefined> {
    const { escalations = null, destinations = null, version = 0 } = (await readSweepInputs(db)) ?? {};
    if (escalations === null) return (last = undefined);
    if (destinations !== followed) await followRenamedDestinations(db);
    followed = destinations;

    if (last && last.endedAt === undefined) {
      // It goes on to the end first, or one fleet's frequent changes could keep it from the other asks for good.
      last.isRoutine &&= escalations === last.escalations;
      return last;
    }
    const isRoutine = escalations === last?.escalations;
    const isDue = version !== last?.version && performance.now() - (last?.endedAt ?? 0) >= ROUTINE_EVERY_MS;
    return !isRoutine || isDue ? (last = { escalations, version, isRoutine }) : undefined;
  }

  let restsUntil = 0;
  async function sweepPage(): Promise<number | undefined> {
    const sweep = await chooseSweep();
    const started = performance.now();
    if (!sweep || (sweep.isRoutine && started < restsUntil)) return undefined;
    sweep.after = await sweepAsks(db, 'all', sweep.after);
    const ended = performance.now();
    if (!sweep.after) sweep.endedAt = ended;
    const pauseMs = (ended - started) * (sweep.isRoutine ? ROUTINE_PAUSE_RATIO : PAUSE_RATIO);
    restsUntil = ended + pauseMs;
    return pauseMs;
  }

  const onError = occasionalWarning(log, 'Escalations cannot be applied to the asks that already wait');
  return poll(sweepPage, { everyMs: POLL_MS, onError });
}
