import type { SentRunReport } from '@agent-center/contracts';
import type { SeededRandom } from '../random.ts';
import type { AgentName } from '../templates.ts';
import { MINUTE_MS, type RunEvent, SECOND_MS } from './event.ts';

interface Session {
  agent: AgentName;
  fields: SentRunReport;
  /** What it is doing when the demo starts. */
  state: 'working' | 'waiting';
}

/** Coding sessions. The first two are in one folder, and differ in their branch and their terminal. */
export const SESSIONS: Session[] = [
  {
    agent: 'Checkout Coder',
    state: 'waiting',
    fields: {
      run_id: 'session-7c1e',
      name: 'Round wallet amounts to whole cents',
      folder: '~/src/shop',
      branch: 'wallet-cents',
      terminal: 'tmux work:1.1',
    },
  },
  {
    agent: 'Checkout Coder',
    state: 'working',
    fields: {
      run_id: 'session-b940',
      name: 'Add tests for expired coupons',
      folder: '~/src/shop',
      branch: 'coupon-tests',
      terminal: 'tmux work:2.1',
    },
  },
  {
    agent: 'Flaky Test Hunter',
    state: 'working',
    fields: {
      run_id: 'session-03fa',
      name: 'Find out why the indexer test times out',
      folder: '~/src/search',
      branch: 'main',
      terminal_link: 'vscode://file/home/example/src/search',
    },
  },
];

/** A session's turns without end: a few in the last hour, and short ones from `now` on. */
export function* turnsOfSession(
  { agent, fields, state }: Session,
  now: number,
  random: SeededRandom,
): Generator<RunEvent, never> {
  const turn = (at: number, isWorking: boolean): RunEvent => ({
    at,
    agent,
    kind: 'run',
    report: { ...fields, ...(isWorking ? { state: 'working' } : { state: 'waiting', detail: 'Your turn' }) },
  });

  const minutesAgo = state === 'working' ? [41, 26, 3] : [52, 37, 19, 4];
  for (const [index, minutes] of minutesAgo.entries())
    yield turn(now - minutes * MINUTE_MS + random.between(0, 90) * SECOND_MS, index % 2 === 0);

  for (let [at, isWorking] = [now, state === 'working']; ;) {
    at += random.between(45, 150) * SECOND_MS;
    isWorking = !isWorking;
    yield turn(at, isWorking);
  }
}
