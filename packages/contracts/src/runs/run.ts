import { z } from 'zod';
import { Time } from '../input/input.ts';
import { RUN_STATES } from './state.ts';

export const Run = z
  .object({
    id: z.string(),
    run_id: z.string().describe('As its agent named it'),
    agent_id: z.string(),
    agent_name: z.string(),
    agent_slug: z.string(),
    fleet: z.string(),
    name: z.string().nullable(),
    link: z.string().nullable(),
    state: z.enum(RUN_STATES),
    detail: z.string().nullable(),
    ask: z
      .object({ id: z.string(), title: z.string() })
      .nullable()
      .describe('The open ask that it has waited on longest'),
    open_asks: z.int().describe('How many it waits on'),
    folder: z.string().nullable(),
    branch: z.string().nullable(),
    terminal: z.string().nullable(),
    terminal_link: z.string().nullable(),
    input_tokens: z.int().nullable(),
    output_tokens: z.int().nullable(),
    started_at: Time,
    state_since: Time.describe('When it came to be in its state'),
    last_seen_at: Time.describe('Its last post or report'),
    ended_at: Time.nullable().describe('Null while it is working or waiting'),
    expected_by: Time.nullable().describe('When it counts as lost, unless it posts or reports again'),
  })
  .meta({ id: 'Run' });
export type Run = z.infer<typeof Run>;
