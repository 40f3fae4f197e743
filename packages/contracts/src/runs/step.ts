import { z } from 'zod';
import { CATEGORIES, PRIORITIES, STATES } from '../cards/state.ts';
import { Time } from '../input/input.ts';
import { Action } from '../posting/post.ts';
import { Run } from './run.ts';
import { RUN_STATES } from './state.ts';

const common = { id: z.string().describe('Unique within its run'), at: Time };

const PostStep = z
  .object({
    ...common,
    kind: z.literal('post'),
    card_id: z.string(),
    card_state: z.enum(STATES).describe("The card's state today"),
    number: z.int().describe("Its number among the card's occurrences"),
    category: z.enum(CATEGORIES),
    type: z.string(),
    priority: z.enum(PRIORITIES),
    title: z.string(),
    body: z.string(),
    group_key: z.string().nullable(),
    source_app: z.string().nullable(),
    source_link: z.string().nullable(),
    actions: z.array(Action),
    tags: z.array(z.string()),
  })
  .describe('A post, in its own words, whatever its card has said since');

const AskEndedStep = z
  .object({ ...common, kind: z.literal('ask_ended'), card_id: z.string(), title: z.string() })
  .describe('An ask that the run waited on has ended');

const StateStep = z
  .object({ ...common, kind: z.literal('state'), state: z.enum(RUN_STATES), detail: z.string().nullable() })
  .describe('A change of state');

export const RunStep = z
  .discriminatedUnion('kind', [PostStep, AskEndedStep, StateStep])
  .meta({ id: 'RunStep' });
export type RunStep = z.infer<typeof RunStep>;

export const RunDetail = Run.extend({
  steps: z.array(RunStep),
  next_cursor: z.string().nullable().describe('For the next page of steps'),
}).meta({ id: 'RunDetail' });
export type RunDetail = z.infer<typeof RunDetail>;
