import { formatDuration, type Match, type StoredStep } from '@agent-center/contracts';
import type { ConfiguredThings } from '@agent-center/store/config';
import { toDestination } from '../pings/destination-fields.ts';

// Each stored thing as a file would say it, without its secrets and without what is at its default. The export
// prints these and the difference compares them, so that the two cannot disagree.

const durationOf = (seconds: number | null): string | undefined =>
  seconds === null ? undefined : formatDuration(seconds);

const unlessEmpty = <Value extends object>(value: Value): Value | undefined =>
  Object.values(value).some((each) => each !== undefined) ? value : undefined;

/** Postgres orders the keys of JSON by length, and a reader looks for the fleet first. */
const matchOf = ({ fleet, agent, ...rest }: Match): Match => ({ fleet, agent, ...rest });

export function fleetEntryOf(fleet: ConfiguredThings['fleet']): object {
  return {
    name: fleet.name,
    description: fleet.description ?? undefined,
    rate_limit_per_minute: fleet.rate_limit_per_minute ?? undefined,
    retention_days: fleet.retention_days ?? undefined,
  };
}

/** Only the admin can grant channels, so nobody else is shown them. */
export function agentEntryOf(agent: ConfiguredThings['agent'], isAdmin: boolean): object {
  const { name, slug, fleet, expect_again_in, grants } = agent;
  return {
    name,
    slug,
    fleet,
    expect_again_in: durationOf(expect_again_in),
    ...(isAdmin && {
      listen: unlessEmpty(grants.listen),
      emit: unlessEmpty(grants.emit),
      instruct: unlessEmpty(grants.instruct),
    }),
  };
}

export function viewerEntryOf({ label, roles }: ConfiguredThings['viewer']): object {
  return { label, roles };
}

export function ruleEntryOf(rule: ConfiguredThings['rule']): object {
  return {
    name: rule.name,
    match: matchOf(rule.match),
    action: rule.action,
    priority: rule.priority ?? undefined,
    snooze_for: durationOf(rule.snooze_for),
    until: rule.until ?? undefined,
    locked: rule.locked || undefined,
  };
}

export function destinationEntryOf(destination: ConfiguredThings['destination']): object {
  const { name, kind, to, match, min_priority, escalations_only, digest, digests_only } =
    toDestination(destination);
  return {
    name,
    kind,
    to,
    match: unlessEmpty(matchOf(match)),
    min_priority: min_priority === 'min' ? undefined : min_priority,
    escalations_only: escalations_only || undefined,
    digest: digest ? { days: digest.days, at: digest.at, time_zone: digest.time_zone } : undefined,
    digests_only: digests_only || undefined,
  };
}

export function escalationEntryOf(
  { name, match, min_priority, steps, repeat, repeat_after }: ConfiguredThings['escalation'],
  destinationOf: (step: StoredStep) => string,
): object {
  return {
    name,
    match: unlessEmpty(matchOf(match)),
    min_priority: min_priority === 'min' ? undefined : min_priority,
    steps: steps.map((step) => ({
      after: step.after === 0 ? '0s' : formatDuration(step.after),
      ...(step.person === null ? { destination: destinationOf(step) } : { person: step.person }),
    })),
    repeat: repeat === 0 && repeat_after === null ? undefined : repeat,
    repeat_after: durationOf(repeat_after),
  };
}

export function channelEscalationEntryOf({
  id: channel,
  severity,
  fleet,
  category,
}: ConfiguredThings['channel_escalation']): object {
  return { channel, severity, fleet, category };
}
