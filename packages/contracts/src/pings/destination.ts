import { z } from 'zod';
import { DigestSchedule, SentDigestSchedule } from '../digest/schedule.ts';
import { choice, Flag, line, Link, Time } from '../input/input.ts';
import { strictFields } from '../input/strict-fields.ts';
import { MailAddresses, RoutingKey } from './addresses.ts';
import { Match } from '../rules/match.ts';
import { PRIORITIES } from '../cards/state.ts';

/** The kinds of shared destination, which an admin adds. A person's own destination is a device. */
export const DESTINATION_KINDS = ['slack', 'ntfy', 'webhook', 'pagerduty', 'email'] as const;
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

const EscalationsOnly = Flag.describe(
  'true if it gets only the steps of escalations, and no cards by its own match',
);

const DigestsOnly = Flag.describe('true if it gets its digests, and no cards by its own match');

/** The fields that only some kinds take. Those in `neededBy` must have it. */
const KIND_FIELDS: Record<string, { neededBy: DestinationKind[]; optionalFor?: DestinationKind }> = {
  url: { neededBy: ['slack', 'ntfy', 'webhook'], optionalFor: 'pagerduty' },
  token: { neededBy: [], optionalFor: 'ntfy' },
  routing_key: { neededBy: ['pagerduty'] },
  to: { neededBy: ['email'] },
  rotate_secret: { neededBy: [], optionalFor: 'webhook' },
};

const takersOf = ({ neededBy, optionalFor }: (typeof KIND_FIELDS)[string]): DestinationKind[] =>
  neededBy.concat(optionalFor ?? []);

/** The fields that were sent and do not suit a kind of destination, each with what to do instead. */
export function kindMisfitsOf(kind: DestinationKind, sent: { url?: string }): { loc: string; msg: string }[] {
  const misfits = Object.entries(KIND_FIELDS)
    .filter(([field, kinds]) => field in sent && !takersOf(kinds).includes(kind))
    .map(([loc, kinds]) => ({ loc, msg: `Send this only for ${takersOf(kinds).join(' or ')}.` }));
  if (kind === 'ntfy' && sent.url && !/\/[\w-]{1,64}\/?$/.test(URL.parse(sent.url)?.pathname ?? ''))
    misfits.push({ loc: 'url', msg: "Send the topic's address, such as https://ntfy.sh/my-team." });
  return misfits;
}

function checkKindFields({
  value,
  issues,
}: z.core.ParsePayload<{ kind: DestinationKind; url?: string }>): void {
  const missing = Object.entries(KIND_FIELDS)
    .filter(([field, { neededBy }]) => !(field in value) && neededBy.includes(value.kind))
    .map(([loc]) => ({ loc, msg: `This is required for ${value.kind}.` }));
  for (const { loc, msg } of [...missing, ...kindMisfitsOf(value.kind, value)])
    issues.push({ code: 'custom', input: value, path: [loc], message: msg });
}

const NtfyToken = line(500).regex(/^[!-~]+$/, 'Send the token alone, with no spaces.');

export const NewDestination = strictFields(
  {
    kind: choice(DESTINATION_KINDS),
    url: Link.optional().describe(
      "A Slack incoming webhook, an ntfy topic's address, or your own endpoint. PagerDuty needs one only for the EU",
    ),
    routing_key: RoutingKey.optional().describe(
      'For PagerDuty: the integration key of an Events API v2 integration',
    ),
    to: MailAddresses.optional().describe('For email: the recipients'),
    name: line(120).optional().describe("The address's host, or the first recipient, if left out"),
    token: NtfyToken.optional().describe('For ntfy: an access token'),
    match: Match.default({}),
    min_priority: MinPriority.default('min'),
    escalations_only: EscalationsOnly.default(false),
    digest: SentDigestSchedule.optional().describe(
      'When it is sent a digest of the fleet in its match, or of every fleet',
    ),
    digests_only: DigestsOnly.default(false),
  },
  { neverBlank: ['match'] },
).check(checkKindFields);

export const DestinationChange = strictFields(
  {
    name: line(120).optional(),
    match: Match.optional(),
    min_priority: MinPriority.optional(),
    escalations_only: EscalationsOnly.optional(),
    digest: SentDigestSchedule.nullish().describe('When it is sent a digest, or null for never'),
    digests_only: DigestsOnly.optional(),
    to: MailAddresses.optional().describe('For email: the recipients'),
    url: Link.optional().describe(
      'A new address. On another host, it needs the token or routing_key sent again',
    ),
    token: NtfyToken.nullish().describe('For ntfy: a new access token, or null for none'),
    routing_key: RoutingKey.optional().describe('For PagerDuty: a new integration key'),
    rotate_secret: Flag.optional().describe(
      'For a webhook: true replaces its signing secret, which the reply shows',
    ),
  },
  {
    nullable: ['token', 'digest'],
    ignored: ['id', 'kind', 'host', 'created_at', 'gone_at', 'next_digest_at', 'last_ping'],
  },
);

export const Destination = z
  .object({
    ...destinationFields,
    kind: z.enum(DESTINATION_KINDS),
    host: z.string().describe('The rest of the address can be a secret, and is never shown'),
    to: z.array(z.string()).optional().describe('For email: the recipients'),
    escalations_only: z.boolean().describe('It gets only the steps of escalations'),
    digest: DigestSchedule.nullable(),
    digests_only: z.boolean().describe('It gets its digests, and no cards by its own match'),
    next_digest_at: Time.nullable(),
    gone_at: Time.nullable().describe('When it answered 410. Nothing is sent until a test succeeds'),
  })
  .meta({ id: 'Destination' });
export type Destination = z.infer<typeof Destination>;

export const DestinationWithSecret = Destination.extend({
  secret: z.string().optional().describe("A webhook's signing secret, shown this once"),
});
export type DestinationWithSecret = z.infer<typeof DestinationWithSecret>;
