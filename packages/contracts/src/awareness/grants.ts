import { z } from 'zod';
import { strictFields } from '../input/strict-fields.ts';
import { ChannelPattern, isFeedChannel, isWildcard, patternList } from './channel-pattern.ts';

const ListenPattern = ChannelPattern.refine(
  (pattern) => !isFeedChannel(pattern) || !isWildcard(pattern),
  'Name each fleet\'s channel in full, such as "feed.payments": no wildcard matches one.',
);
const WritePattern = ChannelPattern.refine(
  (pattern) => !isFeedChannel(pattern),
  'The feed.… channels are read-only. Grant them with listen.',
);

export const Grants = z
  .object({ listen: z.array(z.string()), emit: z.array(z.string()), instruct: z.array(z.string()) })
  .meta({ id: 'Grants' });
export type Grants = z.infer<typeof Grants>;

export const NO_GRANTS: Grants = { listen: [], emit: [], instruct: [] };

export const grantFields = {
  listen: patternList(ListenPattern).optional().describe('Channels that it may read, such as "prod.*"'),
  emit: patternList(WritePattern)
    .optional()
    .describe('Channels where it may emit events, states, tasks and learnings, and work on tasks'),
  instruct: patternList(WritePattern).optional().describe('Channels whose instructions it may write'),
};

export const GrantChange = strictFields(grantFields);
