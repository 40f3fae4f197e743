import { z } from 'zod';
import { filterFields, pagingFields } from '../feed/feed.ts';
import { choice, Flag, Key, line } from '../input/input.ts';
import { periodFields } from '../input/period.ts';
import { RUN_STATES, type RunState } from './state.ts';

const statesAdvice = `Send one or more of ${RUN_STATES.join(', ')}, joined by commas.`;
const isState = (word: string): word is RunState => RUN_STATES.includes(word as RunState);

const States = z
  .string(statesAdvice)
  .max(100, statesAdvice)
  .transform((list) => list.toLowerCase().match(/[^\s,]+/g) ?? [''])
  .refine((words): words is RunState[] => words.every(isState), statesAdvice);

export const runOwnerFields = { agent: filterFields.agent, fleet: filterFields.fleet };

export const runListFields = {
  ...runOwnerFields,
  state: States.optional().describe(`One or more of ${RUN_STATES.join(', ')}, joined by commas`),
  current: Flag.optional().describe('true lists the runs that are working or waiting, and false the others'),
  run_id: Key.optional().describe('As its agent named it'),
  q: line(200).optional().describe('Part of the name, run_id, detail, folder or branch, in any case'),
  ...periodFields,
  order: choice(['waiting', 'recent', 'oldest'])
    .default('waiting')
    .describe('By state_since, as are since and until. waiting is recent, but with those that wait first'),
  ...pagingFields,
};
export type RunListQuery = z.output<z.ZodObject<typeof runListFields>>;

export const runStepFields = {
  order: choice(['oldest', 'newest']).default('oldest').describe('Which step comes first'),
  ...periodFields,
  ...pagingFields,
  limit: pagingFields.limit.unwrap().default(200),
};
