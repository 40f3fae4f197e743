import type {
  AuditAction,
  AuditEntry,
  Destination,
  ErasureCounts,
  Escalation,
  FleetSettings,
  Grants,
  Match,
  Roles,
  Rule,
} from '@agent-center/contracts';
import { describeSchedule } from '@agent-center/contracts/digest-wording';
import { describeFound } from '@agent-center/contracts/erasure-wording';
import { describeRoles } from '@agent-center/contracts/roles';
import { describeGrants } from '../awareness/grant-text.ts';
import { describeStep } from '../escalations/steps.ts';
import { describeFleetSettings } from '../fleet/settings/wording.ts';
import { actorOf } from '../format/names.ts';
import { pluralize } from '../format/numbers.ts';
import { fullTime, period } from '../format/time.ts';
import { KIND_NAMES } from '../pings/kinds.ts';
import { describeEffect, describeMatch, MIN_PRIORITY_NAMES } from '../rules/match.ts';

/** An entry in words: its actor, then `verb` and `target`, with `details` below. */
export interface Description {
  verb: string;
  target: string;
  details: string[];
}

/** What entries record, each action a few of these. The log is never pruned, so no field may change its meaning. */
type Detail = Grants &
  Pick<Rule, 'match' | 'action' | 'priority' | 'snooze_for' | 'until'> &
  Pick<Escalation, 'steps'> &
  FleetSettings &
  Pick<Destination, 'kind' | 'host' | 'min_priority' | 'digest' | 'digests_only'> & {
    name: string;
    earlier_name: string;
    replaced?: string[];
    fleet?: string;
    earlier_fleet?: string;
    /** Set if the change came from a configuration file. */
    source?: string;
    earlier_source?: string;
    severity: string;
    fleets: string[] | null;
    roles?: Roles;
    earlier_roles: Roles;
    locked?: boolean;
    /** Only a reader of every fleet gets these. */
    grants?: Grants;
    expect_again_in?: number | null;
    names: string[];
    sessions: number;
    devices: number;
    agent: string;
    occurrences: number;
    found: ErasureCounts;
    destinations: number;
  };

type Describe = (
  detail: Detail,
  target: string,
) => { verb: string; target?: string; details?: (string | undefined)[] };

const expected = (seconds?: number | null): string | undefined =>
  seconds ? `Expected at least every ${period(seconds)}` : undefined;

const plain =
  (verb: string): Describe =>
  () => ({ verb });

const imported =
  (noun: string): Describe =>
  ({ names }) => ({ verb: 'imported', target: pluralize(names.length, noun), details: [names.join(', ')] });

const ofRule =
  (verb: string): Describe =>
  (rule) => ({
    verb,
    details: [
      `${describeMatch(rule.match)}: ${describeEffect(rule)}`,
      rule.until ? `Until ${fullTime(rule.until)}` : undefined,
      rule.locked ? 'Locked' : undefined,
    ],
  });

const ofDestination =
  (verb: string): Describe =>
  ({ kind, host, match, min_priority, digest, digests_only, replaced }) => ({
    verb,
    details: [
      `${KIND_NAMES[kind]} at ${host}`,
      describeMatch(match),
      MIN_PRIORITY_NAMES[min_priority],
      digest ? `${digests_only ? 'Only a digest' : 'A digest'} ${describeSchedule(digest)}` : undefined,
      replaced && `New ${replaced.join(' and ')}`,
    ],
  });

const ofEscalation =
  (verb: string): Describe =>
  ({ match, min_priority, steps }) => ({
    verb,
    details: [
      describeMatch(match),
      MIN_PRIORITY_NAMES[min_priority],
      ...steps.map((step) => `To ${describeStep(step)}`),
    ],
  });

const ofFleet =
  (verb: string): Describe =>
  (settings) => ({ verb, details: describeFleetSettings(settings) });

const ACTIONS: Partial<Record<string, Describe>> = {
  'agent.add': ({ fleet, expect_again_in, grants }) => ({
    verb: 'added the agent',
    details: [`In the fleet ${fleet}`, expected(expect_again_in), grants && describeGrants(grants)],
  }),
  'agent.rename': ({ name, earlier_name }) => ({
    verb: 'renamed the agent',
    details: [`To ${name}`, `From ${earlier_name}`],
  }),
  'agent.move': ({ fleet, earlier_fleet }) => ({
    verb: 'moved the agent',
    details: [fleet && `To the fleet ${fleet}`, earlier_fleet && `From the fleet ${earlier_fleet}`],
  }),
  'agent.rotate': plain('rotated the token of'),
  'agent.secret': plain('made a signing secret for'),
  'agent.revoke': plain('revoked the agent'),
  'agent.grant': (grants) => ({
    verb: describeGrants(grants) ? 'set the grants of' : 'removed every grant of',
    details: [describeGrants(grants)],
  }),
  'agent.expect': ({ expect_again_in }) => ({
    verb: expect_again_in ? 'set the deadline of' : 'removed the deadline of',
    details: [expected(expect_again_in)],
  }),
  'agent.import': imported('agent'),
  'viewer.add': ({ fleets, roles }) => ({
    verb: 'added the viewer',
    details: [roles ? `As ${describeRoles(roles)}` : `Reads ${fleets?.join(', ') ?? 'all fleets'}`],
  }),
  'viewer.change': ({ roles = {}, earlier_roles }) => ({
    verb: 'changed the viewer',
    details: [`To ${describeRoles(roles)}`, `From ${describeRoles(earlier_roles)}`],
  }),
  'viewer.rotate': plain('rotated the token of the viewer'),
  'viewer.revoke': plain('revoked the viewer'),
  'viewer.import': imported('viewer'),
  'fleet.add': ofFleet('declared the fleet'),
  'fleet.change': ofFleet('changed the fleet'),
  'fleet.undeclare': plain('removed the settings of the fleet'),
  'config.adopt': ({ kind, earlier_source }) => ({
    verb: `began to manage the ${kind.replace('_', ' ')}`,
    details: [earlier_source && `Taken over from ${earlier_source}`],
  }),
  'config.release': ({ kind }) => ({ verb: `stopped managing the ${kind.replace('_', ' ')}` }),
  'channel.escalate': ({ severity, fleet }) => ({
    verb: 'set the escalation of the channel',
    details: [`Events of severity ${severity} or above raise cards in the fleet ${fleet}`],
  }),
  'channel.unescalate': plain('removed the escalation of the channel'),
  'fleet.delete': ({ names = [] }) => ({
    verb: 'deleted the fleet',
    details: [names.length > 0 ? `With the revoked agents ${names.join(', ')}` : undefined],
  }),
  'person.sign_out': ({ sessions, devices }, name) => ({
    verb: 'signed out',
    target: actorOf(name),
    details: [pluralize(sessions, 'session'), pluralize(devices, 'device')],
  }),
  'card.delete': ({ agent, occurrences }) => ({
    verb: 'deleted the card',
    details: [`Of the agent ${agent}`, pluralize(occurrences, 'occurrence')],
  }),
  'erase.start': ({ fleets }) => ({
    verb: 'began to erase a text in',
    target: fleets?.join(', ') ?? 'every fleet',
  }),
  'erase.finish': ({ fleets, found, destinations }) => ({
    verb: 'erased a text in',
    target: fleets?.join(', ') ?? 'every fleet',
    details: [
      describeFound(found) || 'Nothing held it',
      destinations > 0 ? `Already sent to ${pluralize(destinations, 'destination')}` : undefined,
    ],
  }),
  'rule.add': ofRule('added the rule'),
  'rule.change': ofRule('changed the rule'),
  'rule.lock': ofRule('locked the rule'),
  'rule.unlock': ofRule('unlocked the rule'),
  'rule.delete': ofRule('deleted the rule'),
  'escalation.add': ofEscalation('added the escalation'),
  'escalation.change': ofEscalation('changed the escalation'),
  'escalation.delete': ofEscalation('deleted the escalation'),
  'destination.add': ofDestination('added the destination'),
  'destination.change': ofDestination('changed the destination'),
  'destination.delete': ofDestination('deleted the destination'),
} satisfies Record<AuditAction, Describe>;

/** During an upgrade, a replica of the release before may answer without `agent_names`. */
export function describeEntry({ action, target, detail, agent_names = {} }: AuditEntry): Description {
  const names = new Map(Object.entries(agent_names));
  const match = detail.match as Match | undefined;
  const named = match?.agent
    ? { ...detail, match: { ...match, agent: names.get(match.agent) ?? match.agent } }
    : detail;
  // A later release may record an action that this one does not know.
  const described = (ACTIONS[action] ?? plain(action))(named as unknown as Detail, target);
  const { source } = detail as Partial<Detail>;
  const details = [...(described.details ?? []), source && `Applied from the source ${source}`];
  return {
    verb: described.verb,
    target: described.target ?? (action.startsWith('agent.') ? names.get(target) : undefined) ?? target,
    details: details.filter((text): text is string => Boolean(text)),
  };
}
