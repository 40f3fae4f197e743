import { z } from 'zod';
import { line } from '../input/input.ts';
import { DEVICE_EXPIRY_DAYS } from '../pings/device.ts';

/** Someone who has not signed on for this long is taken to have left, as their devices are. */
export const PERSON_EXPIRY_DAYS = DEVICE_EXPIRY_DAYS;

/** A person, as a user names one. */
export const TypedPerson = line(300).describe(
  '"me", a viewer\'s label, an email address, or a full name such as "viewer:alice"',
);

const PersonName = z.string().describe('As cards name them: "admin", "person:NAME" or "viewer:LABEL"');

export const Assignee = z.object({ name: PersonName }).meta({ id: 'Assignee' });
export type Assignee = z.infer<typeof Assignee>;
