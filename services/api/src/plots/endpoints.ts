import { CATEGORIES, type Category, routes } from '@agent-center/contracts';
import type { Endpoint } from '@agent-center/runtime';
import {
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

function volumeOf(counts: readonly StepCount[]): Record<Category, number> {
  const of = (category: Category): number => counts.find(({ measure }) => measure === category)?.count ?? 0;
  return { activity: of('activity'), attention: of('attention') };
}

export function plotEndpoints({ on, db }: ApiContext): Endpoint[] {
  return [
    on(routes.plotVolume, async ({ caller, query: { range, fleet } }) => {
      const window = windowOf(range, new Date());
      const counts = await readStepCounts(db, narrowed(caller.grant, fleet), window, CATEGORIES);
      return { status: 200, body: series(window, counts, volumeOf) };
    }),

    on(routes.plotWaits, async ({ caller, query: { range, fleet } }) => {
      const window = windowOf(range, new Date());
      const bins = await readStepCounts(db, narrowed(caller.grant, fleet), window, ['wait']);
      return {
        status: 200,
        body: { ...summariseWaits(bins), bins: histogramOf(bins), ...series(window, bins, summariseWaits) },
      };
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
