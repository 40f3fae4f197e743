import { setTimeout as sleep } from 'node:timers/promises';
import type { EventDetails, Harness } from '../harnesses/harness.ts';
import type { Session } from '../hook/session.ts';
import { DEADLINE_MS } from './report.ts';

const INTERVAL_MS = 1000;

/** Reads the transcript until the turn is over or its run is lost. Returns the turn's end if no hook told of it. */
export async function watchTurn(
  harness: Harness,
  session: Session,
  transcript: string,
  turnStartedAt: number,
): Promise<EventDetails | undefined> {
  for (;;) {
    await sleep(INTERVAL_MS);
    const { run, quietMs } = session;
    if (run?.state !== 'working' || run.turnStartedAt !== turnStartedAt || quietMs >= DEADLINE_MS)
      return undefined;
    const end = harness.silentEnd?.(transcript, turnStartedAt);
    if (end) return end;
  }
}
