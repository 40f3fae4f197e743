import type { PastEvent } from '../history.ts';
import type { AgentName } from '../templates.ts';
import { MINUTE_MS, type RunEvent } from './event.ts';

interface AskingRun {
  run_id: string;
  name: string;
  /** What it posted before it asked. */
  progress: string[];
}

/** The runs that wait on one of the asks that are open when the demo starts. */
const ASKING_RUNS: Partial<Record<AgentName, AskingRun>> = {
  'Deploy Pilot': {
    run_id: 'rollout-shop',
    name: 'Roll out the shop',
    progress: [
      'The image is built and signed',
      'Staging passed its 214 checks',
      'The canary has 10% of the traffic',
    ],
  },
  'Dependency Gardener': {
    run_id: 'update-search',
    name: 'Update the dependencies of search',
    progress: ['Eleven packages of search are out of date', 'Ten minor updates of search are merged'],
  },
};

export function withItsRun(ask: PastEvent): PastEvent {
  return { ...ask, post: { ...ask.post, run_id: ASKING_RUNS[ask.agent]?.run_id } };
}

/** What those runs did before they asked. */
export function eventsBeforeAsks(openAsks: PastEvent[], now: number): RunEvent[] {
  return openAsks.flatMap(({ agent, minutesAgo }, index): RunEvent[] => {
    const run = ASKING_RUNS[agent];
    if (!run || openAsks[index - 1]?.agent === agent) return [];
    const { run_id, name, progress } = run;
    const timeOf = (step: number): number =>
      now - (minutesAgo + 2.4 * (progress.length + 1 - step)) * MINUTE_MS;
    return [
      { at: timeOf(0), agent, kind: 'run', report: { run_id, name, state: 'working' } },
      ...progress.map((title, step): RunEvent => ({
        at: timeOf(step + 1),
        agent,
        kind: 'fire',
        post: { run_id, type: 'job.progress', group_key: `${run_id}/progress`, title },
      })),
    ];
  });
}
