import { z } from 'zod';
import { choice, line, Link, Time } from '../input/input.ts';
import { strictFields } from '../input/strict-fields.ts';
import { Match } from '../rules/match.ts';
import { PRIORITIES } from '../cards/state.ts';

/** The kinds of shared destination, which an admin adds. A person's own destination is a device. */
export const DESTINATION_KINDS = ['slack', 'ntfy', 'webhook'] as const;
export type DestinationKind = (typeof DESTINATION_KINDS)[number];

export const MAX_DESTINATIONS = 100;

export const MinPriority = choice(PRIORITIES).describe('Cards below this priority are left out');

/** The fields that replies show for shared destinations and devices alike. */
export const destinationFields = {
  id: z.string(),
  name: z.string(),
  match: Match,
  min_priority: z.enum(PRIORITIES),
  created_at: Time,
};

export const NewDestination = strictFields(
  {
    kind: choice(DESTINATION_KINDS),
    url: Link.describe("A Slack incoming webhook, an ntfy topic's address, or your own endpoint"),
    name: line(120).optional().describe("The address's host if left out"),
    token: line(500)
      .regex(/^[!-~]+$/, 'Send the token alone, with no spaces.')
      .optional()
      .describe('For ntfy: an access token'),
    match: Match.default({}),
    min_priority: MinPriority.default('min'),
  },
  { neverBlank: ['match'] },
)
  .refine(({ kind, url }) => kind !== 'ntfy' || /\/[\w-]{1,64}\/?$/.test(URL.parse(url)?.pathname ?? ''), {
    path: ['url'],
    error: "Send the topic's address, such as https://ntfy.sh/my-team.",
  })
  .refine(({ kind, token }) => kind === 'ntfy' || !token, {
    path: ['token'],
    error: 'Send a token only for ntfy.',
  });

export const DestinationChange = strictFields(
  {
    name: line(120).optional(),
    match: Match.optional(),
    min_priority: MinPriority.optional(),
  },
  { ignored: ['id', 'kind', 'host', 'created_at', 'gone_at', 'last_ping'] },
);

export const Destination = z
  .object({
    ...destinationFields,
    kind: z.enum(DESTINATION_KINDS),
    host: z.string().describe('The rest of the address can be a secret, and is never shown'),
    gone_at: Time.nullable().describe('When it answered 410. Nothing is sent until a test succeeds'),
  })
  .meta({ id: 'Destination' });
export type Destination = z.infer<typeof Destination>;

export const DestinationWithSecret = Destination.extend({
  secret: z.string().optional().describe("A webhook's signing secret, shown this once"),
});
export type DestinationWithSecret = z.infer<typeof DestinationWithSecret>;
