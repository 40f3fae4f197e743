import { setTimeout as sleep } from 'node:timers/promises';
import type { DemoClients } from '../clients.ts';
import type { PastEvent, PastReport } from '../history.ts';
import { SeededRandom } from '../random.ts';
import { eventsBeforeAsks } from './asking.ts';
import { MINUTE_MS, type RunEvent } from './event.ts';
import { JOBS, runsOfJob } from './jobs.ts';
import { SESSIONS, turnsOfSession } from './sessions.ts';

export interface DemoRuns {
  /** What they sent before the demo started. */
  history: (PastEvent | PastReport)[];
  /** Sends the rest, each at its time, until `signal` aborts. */
  play(clients: DemoClients, signal: AbortSignal): Promise<unknown>;
}

export function generateRuns(openAsks: PastEvent[]): DemoRuns {
  const [now, random] = [Date.now(), new SeededRandom(7919)];
  const past = eventsBeforeAsks(openAsks, now);
  const underWay = [
    ...JOBS.map((job) => runsOfJob(job, now, random)),
    ...SESSIONS.map((session) => turnsOfSession(session, now, random)),
  ].map((events) => {
    let next = events.next().value;
    for (; next.at <= now; next = events.next().value) past.push(next);
    return { events, next };
  });

  return {
    history: past.map(({ at, ...event }) => ({ ...event, minutesAgo: (now - at) / MINUTE_MS })),
    play: (clients, signal) =>
      Promise.all(
        underWay.map(async ({ events, next }) => {
          for (let event: RunEvent = next; ; event = events.next().value) {
            await sleep(Math.max(0, event.at - Date.now()), undefined, { signal });
            await (event.kind === 'run'
              ? clients.report(event.agent, event.report)
              : clients.post(event.agent, event.post));
          }
        }),
      ),
  };
}
