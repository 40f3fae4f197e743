import { z } from 'zod';
import { grantFields, Grants } from '../awareness/grants.ts';
import { line, Time } from '../input/input.ts';
import { strictFields } from '../input/strict-fields.ts';
import { Period } from '../posting/post.ts';
import { ROLES } from './roles.ts';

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

export const StandingDeadline = Period.describe('How long it may send nothing before it counts as silent');

export const NewAgent = strictFields({
  name: DisplayName,
  fleet: FleetName.default('default'),
  expect_again_in: StandingDeadline.optional(),
  ...grantFields,
});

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

export const AgentWithToken = Agent.extend({ token: Token });
export type AgentWithToken = z.infer<typeof AgentWithToken>;

export const SigningSecret = z.object({
  slug: z.string(),
  secret: Token,
  path: z.string().describe("Where GitHub delivers, under the server's address"),
});
export type SigningSecret = z.infer<typeof SigningSecret>;

export const NewViewer = strictFields(
  {
    // The label is used as a path segment, and HTTP clients normalise "." and ".." out of a path.
    label: DisplayName.regex(/[^.]/, 'Send a label with more than dots in it.'),
    fleets: z
      .array(FleetName)
      .min(1, 'Name at least one fleet, or leave this out to grant them all.')
      .max(100)
      .optional()
      .describe('The fleets that it may read; all of them if left out'),
  },
  { neverBlank: ['fleets'] },
);

const GrantedFleets = z.array(z.string()).nullable().describe('null grants every fleet');

export const Viewer = z
  .object({
    id: z.string(),
    label: z.string(),
    fleets: GrantedFleets,
    created_at: Time,
    revoked_at: Time.nullable(),
  })
  .meta({ id: 'Viewer' });
export type Viewer = z.infer<typeof Viewer>;

export const ViewerWithToken = Viewer.extend({ token: Token });
export type ViewerWithToken = z.infer<typeof ViewerWithToken>;

const readerFields = {
  name: z.string().describe('As cards and the audit log name them: "admin", "person:NAME" or "viewer:LABEL"'),
  roles: z.record(z.string(), z.enum(ROLES)).describe('By fleet, where "*" stands for every fleet'),
  person: z.string().optional().describe('Who signed on through the identity provider'),
};

export const Caller = z.discriminatedUnion('kind', [
  GrantedAgent.extend({ kind: z.literal('agent') }),
  z.object({ kind: z.literal('viewer'), label: z.string(), fleets: GrantedFleets, ...readerFields }),
  z.object({
    kind: z.literal('admin'),
    fleets: z.null(),
    via: z.enum(['session', 'open']).describe('"open" on a server with no password'),
    ...readerFields,
  }),
]);
export type Caller = z.infer<typeof Caller>;
