import type { Load } from './load/wrk.ts';
import { median } from './report.ts';

export type Workload = Pick<Load, 'shape' | 'connections' | 'category' | 'isMixed'>;

/** Runs a load on one deployment, and returns its posts per second. */
export type Run = (workload: Workload, seconds: number) => Promise<number>;

export const WORKLOADS: Record<string, Workload> = {
  'Single posts': { shape: 'repeats' },
  'Batches of 100': { shape: 'batches', connections: 16 },
  'Every post a new card': { shape: 'new-cards' },
};

/** Gives one load to two deployments. Returns the median rate of each, and the first's over the second's by round. */
export async function runSideBySide(
  runs: Run[],
  workload: Workload,
  { seconds, rounds }: { seconds: number; rounds: number },
): Promise<{ rates: number[]; ratios: number[] }> {
  for (const run of runs) await run(workload, Math.min(seconds, 4));
  const rates: number[][] = [[], []];
  for (let round = 0; round < rounds; round++) {
    // They take turns to go first, so that a machine that is speeding up or slowing down favours neither.
    for (const index of round % 2 === 0 ? [0, 1] : [1, 0])
      rates[index].push(await runs[index](workload, seconds));
  }
  return { rates: rates.map(median), ratios: rates[0].map((rate, round) => rate / rates[1][round]) };
}
