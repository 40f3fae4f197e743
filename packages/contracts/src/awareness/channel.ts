import { z } from 'zod';
import { FleetName } from '../access/credentials.ts';
import { choice, Time } from '../input/input.ts';
import { strictFields } from '../input/strict-fields.ts';
import { CATEGORIES } from '../cards/state.ts';
import { SEVERITIES, severityOf } from './constants.ts';
import { ChannelPattern, isFeedChannel, isWildcard } from './channel-pattern.ts';

export const ChannelName = ChannelPattern.refine(
  (name) => !isWildcard(name),
  'Name one channel, with no *: words of a-z, 0-9, _ and - joined by dots.',
);

export const WritableChannel = ChannelName.refine(
  (name) => !isFeedChannel(name),
  "The feed.… channels show a fleet's asks, and are read-only. Choose another name.",
);

export const SentSeverity = z.preprocess(
  (value) => (typeof value === 'string' ? severityOf(value) : undefined) ?? value,
  z.enum(SEVERITIES, {
    error: `Send one of: ${SEVERITIES.join(', ')}; or a log level, such as info, warn, error or fatal.`,
  }),
);

export const ChannelEscalation = z
  .object({ severity: z.enum(SEVERITIES), fleet: z.string(), category: z.enum(CATEGORIES) })
  .meta({ id: 'Escalation' });
export type ChannelEscalation = z.infer<typeof ChannelEscalation>;

export const SentEscalation = strictFields({
  severity: SentSeverity.describe('Events at or above this raise a card, one for each kind'),
  fleet: FleetName.default('default').describe('Whose feed the cards go to'),
  category: choice(CATEGORIES).default('attention'),
});

export const Channel = z
  .object({
    name: z.string(),
    created_at: Time,
    changed_at: Time,
    events: z.int().describe('All that it has had, pruned ones included'),
    states: z.int(),
    tasks: z.int().describe('Those that are not done'),
    instructions: z.int(),
    escalation: ChannelEscalation.nullable(),
  })
  .meta({ id: 'Channel' });
export type Channel = z.infer<typeof Channel>;
