import { z } from 'zod';
import { line, Time } from '../input/input.ts';
import { DEVICE_EXPIRY_DAYS } from '../pings/device.ts';
import { ROLES } from './roles.ts';

/** Someone who has not signed on for this long is taken to have left, as their devices are. */
export const PERSON_EXPIRY_DAYS = DEVICE_EXPIRY_DAYS;
/** After this long, they are no longer listed. */
export const PERSON_RETENTION_DAYS = 90;

/** A person, as a user names one. */
export const TypedPerson = line(300).describe(
  '"me", a viewer\'s label, an email address, or a full name such as "viewer:alice"',
);

const PersonName = z.string().describe('As cards name them: "admin", "person:NAME" or "viewer:LABEL"');

export const Assignee = z.object({ name: PersonName }).meta({ id: 'Assignee' });
export type Assignee = z.infer<typeof Assignee>;

export const PersonSummary = z
  .object({
    name: PersonName,
    kind: z
      .enum(['admin', 'viewer', 'sign_on'])
      .describe("By the admin's password, a viewer token or single sign-on"),
    status: z
      .enum(['active', 'revoked', 'signed_out', 'lapsed'])
      .describe(`"lapsed" after ${PERSON_EXPIRY_DAYS} days without a sign-on`),
    is_admin: z.boolean(),
    roles: z
      .record(z.string(), z.enum(ROLES))
      .describe('By fleet, where "*" stands for every fleet. Empty unless active'),
    email: z.string().nullable(),
    signed_on_at: Time.nullable().describe('The last single sign-on'),
    asks: z.int().describe('How many open and snoozed asks they own'),
    sessions: z.int(),
    devices: z.array(z.string()).describe('Their names'),
  })
  .meta({ id: 'PersonSummary' });
export type PersonSummary = z.infer<typeof PersonSummary>;

export const SignedOut = z
  .object({
    name: PersonName,
    sessions: z.int().describe('How many were ended'),
    devices: z.int().describe('How many were removed'),
    token_revoked: z.boolean(),
    released: z.int().describe('How many of their asks were released'),
  })
  .meta({ id: 'SignedOut' });
export type SignedOut = z.infer<typeof SignedOut>;

/** How many cards one request may mark as seen, or ask about. */
export const MAX_SEEN_CARDS = 200;

export const SeenCard = z.object({ id: z.string(), occurrences: z.int() }).meta({ id: 'SeenCard' });
export type SeenCard = z.infer<typeof SeenCard>;
