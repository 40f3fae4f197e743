import { z } from 'zod';
import { grantFields, Grants } from '../awareness/grants.ts';
import { isRecord, line, Time } from '../input/input.ts';
import { strictFields } from '../input/strict-fields.ts';
import { DeadlineLength } from '../posting/post.ts';
import { EVERY_FLEET, ROLES } from './roles.ts';

/** How many a fleet admin may bring a fleet to. Every replica of ingest holds all agents, and each viewer may have devices. */
export const MAX_AGENTS_PER_FLEET = 10_000;
export const MAX_VIEWERS_PER_FLEET = 1000;

export const AGENT_TOKEN_PREFIX = 'an_';
export const VIEWER_TOKEN_PREFIX = 'anv_';

export const FleetName = line(100)
  .normalize()
  .toLowerCase()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._/-]*$/u,
    'Send a name of letters, digits, spaces and . _ / -, such as "payments".',
  );

const DisplayName = line(120)
  .normalize()
  .regex(/^\P{Cc}*$/u, 'Send one line of text.');
const Token = z.string().describe('Shown this once');

export const StandingDeadline = DeadlineLength.describe(
  'How long it may send nothing before it counts as silent',
);

export const NewAgent = strictFields({
  name: DisplayName.describe('Unique within its fleet'),
  fleet: FleetName.optional().describe('If left out, the only fleet that you administer, or else "default"'),
  expect_again_in: StandingDeadline.optional(),
  ...grantFields,
});

export const AgentChange = strictFields({
  name: DisplayName.optional().describe('Its slug stays as it is'),
  fleet: FleetName.optional().describe('Its cards go with it. You must administer both fleets'),
}).refine(({ name, fleet }) => name ?? fleet, {
  path: ['name'],
  error: 'Send a new name, a new fleet or both.',
});
export type AgentChange = z.output<typeof AgentChange>;

export const AgentIdentity = z.object({
  id: z.string(),
  name: z.string(),
  slug: z.string(),
  fleet: z.string(),
});
export type AgentIdentity = z.infer<typeof AgentIdentity>;

export const GrantedAgent = AgentIdentity.extend({ grants: Grants }).meta({ id: 'GrantedAgent' });
export type GrantedAgent = z.infer<typeof GrantedAgent>;

/**
 * An agent that is registered automatically on first use, because it represents an outside identity such as a
 * Kubernetes ServiceAccount.
 */
export interface BoundAgent {
  /** Identifies the outside identity. Bindings are stored, so their format must not change. */
  binding: string;
  /** The display name, which must be ASCII. */
  name: string;
  fleet: string;
  /** The grants that the agent gets when it is first registered. */
  grants?: Grants;
}

export const Agent = AgentIdentity.extend({
  created_at: Time,
  last_seen_at: Time.nullable(),
  revoked_at: Time.nullable(),
  expect_again_in: z.int().nullable().describe('Its standing deadline, in seconds'),
}).meta({ id: 'Agent' });
export type Agent = z.infer<typeof Agent>;

export const ChangedAgent = Agent.extend({
  cards_left: z.int().describe('Its cards that are still in an earlier fleet. They follow in the background'),
});
export type ChangedAgent = z.infer<typeof ChangedAgent>;

export const AgentWithToken = Agent.extend({ token: Token });
export type AgentWithToken = z.infer<typeof AgentWithToken>;

export const SigningSecret = z.object({
  slug: z.string(),
  secret: Token,
  path: z.string().describe("Where GitHub delivers, under the server's address"),
});
export type SigningSecret = z.infer<typeof SigningSecret>;

export const MAX_FLEETS_PER_VIEWER = 100;

/** People also write "Fleet admin" and "fleet-admin". */
export const RoleName = z.preprocess(
  (value) => (typeof value === 'string' ? value.trim().toLowerCase().replace(/[ -]/, '_') : value),
  z.enum(ROLES),
);

/** The keys are normalised here because a record would let the last of two spellings of one fleet win unnoticed. */
function withFleetNames(sent: unknown, { issues }: z.core.ParsePayload): unknown {
  if (!isRecord(sent)) return sent;
  const entries = Object.entries(sent).map(([key, role]): [string, unknown] => [
    key.trim() === EVERY_FLEET ? EVERY_FLEET : (FleetName.safeParse(key).data ?? ''),
    role,
  ]);
  const names = new Set(entries.map(([name]) => name));
  const refuse = (message: string): number => issues.push({ code: 'custom', input: sent, message });
  if (entries.length === 0 || entries.length > MAX_FLEETS_PER_VIEWER)
    refuse(`Name 1 to ${MAX_FLEETS_PER_VIEWER} fleets, as in {"payments": "responder", "*": "reader"}.`);
  else if (names.has(''))
    refuse('Each key must be the name of a fleet, such as "payments", or "*" for every fleet.');
  else if (names.size < entries.length) refuse('Name each fleet once.');
  return Object.fromEntries(entries);
}

const SentRoles = z
  .preprocess(withFleetNames, z.record(z.string(), RoleName))
  .refine(
    (roles) =>
      Object.values(roles).every(
        (role) => ROLES.indexOf(role) >= ROLES.indexOf(roles[EVERY_FLEET] ?? 'reader'),
      ),
    'No fleet can have a lower role than "*", which includes it. Name the fleets one by one.',
  );

const viewerAccessFields = {
  fleets: z
    .array(FleetName)
    .min(1, 'Name at least one fleet, or leave this out to grant them all.')
    .max(MAX_FLEETS_PER_VIEWER)
    .optional(),
  role: RoleName.optional(),
  roles: SentRoles.optional().describe(
    'In place of fleets and role: a role by fleet, where "*" is every fleet',
  ),
};

/** What a request says of a viewer's access. */
export type ViewerAccess = z.output<z.ZodObject<typeof viewerAccessFields>>;

const isOneForm = ({ fleets, role, roles }: ViewerAccess): boolean => !roles || (!fleets && !role);
const ONE_FORM = { path: ['roles'], error: 'Send either roles, or fleets and role, but not both.' };
const NEVER_BLANK = ['fleets', 'role', 'roles'] as const;

export const NewViewer = strictFields(
  {
    // The label is used as a path segment, and HTTP clients normalise "." and ".." out of a path.
    label: DisplayName.regex(/[^.]/, 'Send a label with more than dots in it.'),
    ...viewerAccessFields,
    fleets: viewerAccessFields.fleets.describe('The fleets that it may read; all of them if left out'),
    role: viewerAccessFields.role.describe('Its role in those fleets; responder if left out'),
  },
  { neverBlank: NEVER_BLANK },
).refine(isOneForm, ONE_FORM);

export const ViewerChange = strictFields(
  {
    ...viewerAccessFields,
    fleets: viewerAccessFields.fleets.describe('Replaces its fleets; they stay if this is left out'),
    role: viewerAccessFields.role.describe('Its role in all of its fleets; it stays if this is left out'),
  },
  { neverBlank: NEVER_BLANK },
)
  .refine(isOneForm, ONE_FORM)
  .refine(({ fleets, role, roles }) => fleets ?? role ?? roles, {
    path: ['role'],
    error: 'Send role, fleets or roles. For every fleet, send roles such as {"*": "reader"}.',
  });

const HeldRoles = z.record(z.string(), z.enum(ROLES)).describe('By fleet, where "*" stands for every fleet');

const GrantedFleets = z.array(z.string()).nullable().describe('null grants every fleet');

export const Viewer = z
  .object({
    id: z.string(),
    label: z.string(),
    fleets: GrantedFleets,
    role: z.enum(ROLES).nullable().describe('null if it differs between fleets'),
    roles: HeldRoles,
    created_at: Time,
    revoked_at: Time.nullable(),
  })
  .meta({ id: 'Viewer' });
export type Viewer = z.infer<typeof Viewer>;

export const ViewerWithToken = Viewer.extend({ token: Token });
export type ViewerWithToken = z.infer<typeof ViewerWithToken>;

const readerFields = {
  name: z.string().describe('As cards and the audit log name them: "admin", "person:NAME" or "viewer:LABEL"'),
  roles: HeldRoles,
  person: z.string().optional().describe('Who signed on through the identity provider'),
};

export const Caller = z.discriminatedUnion('kind', [
  GrantedAgent.extend({ kind: z.literal('agent') }),
  z.object({
    kind: z.literal('viewer'),
    label: z.string(),
    fleets: GrantedFleets,
    via: z.literal('session').optional().describe('Set if its token has signed in, and the cookie was sent'),
    ...readerFields,
  }),
  z.object({
    kind: z.literal('admin'),
    fleets: z.null(),
    via: z.enum(['session', 'open']).describe('"open" on a server with no password'),
    ...readerFields,
  }),
]);
export type Caller = z.infer<typeof Caller>;
