import { DEFAULT_ROLE, FleetName, RoleName, ROLES } from '@agent-center/contracts';
import { z } from 'zod';

/**
 * An LDAP distinguished name, such as "cn=sre,ou=groups", must not be split at its commas and equals signs.
 */
const isDistinguishedName = (group: string): boolean => /^(cn|ou|uid)=/i.test(group);

const partsOf = (text: string, between: RegExp): string[] =>
  text
    .split(between)
    .map((part) => part.trim())
    .filter(Boolean);

export const AdminGroups = z
  .string()
  .transform((text) =>
    partsOf(text, /[;\n]/).flatMap((entry) => (isDistinguishedName(entry) ? [entry] : partsOf(entry, /,/))),
  );

const error = `Use GROUP=FLEET,FLEET or GROUP=ROLE:FLEET,FLEET with ; between groups, such as "checkout=payments,billing; audit=reader:*". The roles are ${ROLES.join(', ')}.`;

const ReaderGroup = z.object({
  group: z.string().refine((group) => group && (isDistinguishedName(group) || !group.includes('=')), error),
  fleets: z
    .array(
      z
        .string()
        .refine((fleet) => !fleet.includes(':'), error)
        .pipe(z.union([z.literal('*'), FleetName], { error })),
    )
    .min(1, error),
  // The default is left out because sessions are keyed with this setting's JSON, and those of version 1.0.0 must stay valid.
  role: z
    .string()
    .refine((role) => RoleName.safeParse(role).success, error)
    .transform((role) => RoleName.parse(role))
    .transform((role) => (role === DEFAULT_ROLE ? undefined : role))
    .optional(),
});
export type ReaderGroup = z.infer<typeof ReaderGroup>;

/** The role follows the last "=", because a group's name may hold a colon and a fleet's may not. */
function readerGroupIn(entry: string): z.input<typeof ReaderGroup> {
  const at = entry.lastIndexOf('=');
  const [, role, fleets = ''] = /^(?:([^:]*):)?(.*)$/s.exec(entry.slice(at + 1)) ?? [];
  return { group: entry.slice(0, Math.max(at, 0)).trim(), fleets: partsOf(fleets, /,/), role };
}

export const ReaderGroups = z
  .string()
  .transform((text) => partsOf(text, /[;\n]/).map(readerGroupIn))
  .pipe(z.array(ReaderGroup));
