import {
  CATEGORIES,
  type Category,
  type EscalationsPlot,
  type Range,
  routes,
  type WaitsPlot,
} from '@agent-center/contracts';
import type { Endpoint } from '@agent-center/runtime';
import {
  type Database,
  type Grant,
  narrowed,
  readNoisiest,
  readPipeline,
  readStepCounts,
  type StepCount,
  type Window,
  windowOf,
} from '@agent-center/store';
import type { ApiContext } from '../context.ts';
import { histogramOf, summariseWaits } from './waits.ts';

function series<Point>(
  { step, starts }: Window,
  counts: readonly StepCount[],
  pointOf: (counts: StepCount[]) => Point,
): { step_seconds: number; points: (Point & { start: string })[] } {
  return {
    step_seconds: step * 60,
    points: starts.map((start, index) => ({
      start,
      ...pointOf(counts.filter(({ step }) => step === index)),
    })),
  };
}

function totalOf(counts: readonly StepCount[], of: StepCount['measure']): number {
  return counts.reduce((total, { measure, count }) => total + (measure === of ? count : 0), 0);
}

function volumeOf(counts: readonly StepCount[]): Record<Category, number> {
  return { activity: totalOf(counts, 'activity'), attention: totalOf(counts, 'attention') };
}

function escalationsOf(counts: readonly StepCount[]): Pick<EscalationsPlot, 'asks' | 'escalated'> {
  const escalated = totalOf(counts, 'escalated');
  // Version 1.0.0 did not count new asks, and one from its time can still escalate.
  return { asks: Math.max(totalOf(counts, 'new-ask'), escalated), escalated };
}

async function readWaits(
  db: Database,
  grant: Grant,
  range: Range,
  measure: 'wait' | 'take',
): Promise<WaitsPlot> {
  const window = windowOf(range, new Date());
  const bins = await readStepCounts(db, grant, window, [measure]);
  return { ...summariseWaits(bins), bins: histogramOf(bins), ...series(window, bins, summariseWaits) };
}

export function plotEndpoints({ on, db }: ApiContext): Endpoint[] {
  return [
    on(routes.plotVolume, async ({ caller, query: { range, fleet } }) => {
      const window = windowOf(range, new Date());
      const counts = await readStepCounts(db, narrowed(caller.grant, fleet), window, CATEGORIES);
      return { status: 200, body: series(window, counts, volumeOf) };
    }),

    on(routes.plotWaits, async ({ caller, query: { range, fleet } }) => ({
      status: 200,
      body: await readWaits(db, narrowed(caller.grant, fleet), range, 'wait'),
    })),

    on(routes.plotTakes, async ({ caller, query: { range, fleet } }) => ({
      status: 200,
      body: await readWaits(db, narrowed(caller.grant, fleet), range, 'take'),
    })),

    on(routes.plotEscalations, async ({ caller, query: { range, fleet } }) => {
      const window = windowOf(range, new Date());
      const counts = await readStepCounts(db, narrowed(caller.grant, fleet), window, [
        'new-ask',
        'escalated',
      ]);
      return { status: 200, body: { ...escalationsOf(counts), ...series(window, counts, escalationsOf) } };
    }),

    on(routes.plotNoisiest, async ({ caller, query: { range, fleet } }) => ({
      status: 200,
      body: await readNoisiest(db, narrowed(caller.grant, fleet), windowOf(range, new Date())),
    })),

    on(routes.plotPipeline, async ({ query: { range } }) => {
      const window = windowOf(range, new Date());
      return {
        status: 200,
        body: { step_seconds: window.step * 60, points: await readPipeline(db, window) },
      };
    }),
  ];
}
