import { z } from 'zod';
import { Time } from '../input/input.ts';

export const RANGES = ['1h', '24h', '7d', '30d'] as const;
export type Range = (typeof RANGES)[number];

const series = <Shape extends z.ZodRawShape>(
  point: Shape,
): { step_seconds: z.ZodInt; points: z.ZodArray<z.ZodObject<{ start: typeof Time } & Shape>> } => ({
  step_seconds: z.int(),
  points: z
    .array(z.object({ start: Time, ...point }))
    .describe('One for each step, oldest first. The last step is still under way'),
});

export const VolumePlot = z.object(series({ activity: z.int(), attention: z.int() }));
export type VolumePlot = z.infer<typeof VolumePlot>;

const waits = {
  count: z.int().describe('Waits that ended'),
  median_seconds: z.number().nullable().describe('Estimated from a histogram, as is p90_seconds'),
  p90_seconds: z.number().nullable(),
};

export const WaitsPlot = z.object({
  ...waits,
  bins: z
    .array(z.object({ from_seconds: z.int(), count: z.int() }))
    .describe('Each bin ends where the next one starts'),
  ...series(waits),
});
export type WaitsPlot = z.infer<typeof WaitsPlot>;

const escalations = {
  asks: z.int().describe('Asks that began to wait'),
  escalated: z.int().describe('Those of them that have reached a step of an escalation'),
};

export const EscalationsPlot = z.object({ ...escalations, ...series(escalations) });
export type EscalationsPlot = z.infer<typeof EscalationsPlot>;

export const NOISIEST_LENGTH = 10;

const ofAgent = { agent_name: z.string(), agent_slug: z.string(), fleet: z.string() };

export const NoisiestPlot = z.object({
  agents: z.array(z.object({ ...ofAgent, posts: z.int() })),
  groups: z.array(
    z.object({
      ...ofAgent,
      group_key: z.string().nullable(),
      card_id: z.string().describe("The group's newest card that fired in the range"),
      title: z.string(),
      repeats: z.int().describe("Posts after the group's first, those that opened a new card included"),
    }),
  ),
});
export type NoisiestPlot = z.infer<typeof NoisiestPlot>;

export const PipelinePlot = z.object(
  series({
    messages: z.int().describe('Posts and resolves sent in this step that have been applied'),
    mean_delay_seconds: z.number().nullable().describe('From being sent to being applied'),
    max_delay_seconds: z.number().nullable(),
    backlog: z
      .int()
      .nullable()
      .describe('The most messages that were queued as a minute ended; null until the workers get this far'),
  }),
);
export type PipelinePlot = z.infer<typeof PipelinePlot>;
