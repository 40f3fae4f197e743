import { z } from 'zod';

/** A run that failed or was lost is counted for this long. */
export const RUN_COUNT_HOURS = 24;

/** Counting stops here, so that a flood of runs cannot make it slow. */
export const MAX_RUN_COUNT = 100_000;

const lately = `In the last ${RUN_COUNT_HOURS} hours`;

export const RunCounts = z
  .object({
    waiting: z.int(),
    working: z.int(),
    failed: z.int().describe(lately),
    lost: z.int().describe(lately),
  })
  .describe(`No count is above ${MAX_RUN_COUNT}`)
  .meta({ id: 'RunCounts' });
export type RunCounts = z.infer<typeof RunCounts>;
