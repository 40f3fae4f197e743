import { z } from 'zod';
import { line, Link, Time } from '../input/input.ts';
import { strictFields } from '../input/strict-fields.ts';
import { TimeOfDay, TimeZone } from '../input/time-of-day.ts';
import { Match } from '../rules/match.ts';
import { destinationFields, MinPriority } from './destination.ts';

export const MAX_DEVICES_PER_READER = 20;
export const DEVICE_EXPIRY_DAYS = 30;

export const QuietHours = strictFields({
  from: TimeOfDay,
  to: TimeOfDay,
  time_zone: TimeZone,
}).refine(({ from, to }) => from !== to, { path: ['to'], error: 'Send a time other than from.' });
export type QuietHours = z.infer<typeof QuietHours>;

/** Browsers give keys in base64 or base64url, padded or not. They are stored as unpadded base64url. */
const base64UrlKey = (characters: number): z.ZodString =>
  z
    .string()
    .overwrite((value) =>
      value
        .replace(/={1,2}$/, '')
        .replaceAll('+', '-')
        .replaceAll('/', '_'),
    )
    .regex(new RegExp(String.raw`^[\w-]{${characters}}$`), 'Send the key as the browser gave it.');

export const PushKeys = z.object({ p256dh: base64UrlKey(87), auth: base64UrlKey(22) });
export type PushKeys = z.infer<typeof PushKeys>;

const devicePreferenceFields = {
  name: line(120).optional(),
  match: Match.optional(),
  min_priority: MinPriority.optional(),
  quiet_hours: QuietHours.nullable().optional().describe('Pushes wait until they end. null for none'),
};

export const DeviceChange = strictFields(devicePreferenceFields, {
  nullable: ['quiet_hours'],
  ignored: ['id', 'created_at', 'lapses_at', 'last_ping'],
});

/** A browser's `PushSubscription`, as JSON. */
export const NewDevice = strictFields(
  { endpoint: Link, keys: PushKeys, ...devicePreferenceFields },
  { neverBlank: ['match'], nullable: ['quiet_hours'], ignored: ['expirationTime'] },
);

export const Device = z
  .object({
    ...destinationFields,
    quiet_hours: QuietHours.nullable(),
    lapses_at: Time.describe(`${DEVICE_EXPIRY_DAYS} days after it was last registered`),
  })
  .meta({ id: 'Device' });
export type Device = z.infer<typeof Device>;
