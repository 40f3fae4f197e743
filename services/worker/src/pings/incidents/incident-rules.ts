import { countAgents, isBlocker, type PingReason } from '@agent-center/contracts';
import type { Incident, IncidentAction, PlannedCard, ReadyIncident } from '@agent-center/store/pings';
import { rankOf } from '../topics.ts';

export function blankIncident(id: string, destination_id: string, cause: string): Incident {
  return {
    id,
    destination_id,
    cause,
    sole_agent_id: null,
    fleets: [],
    rank: -1,
    reason: null,
    is_matched: false,
    is_requested: false,
    is_due: true,
    round: 1,
    sent: null,
    ping_id: null,
    title: '',
  };
}

/** The agent, if more of its asks with this cause would still not make a blocker. */
export function soleAgentOf(cause: string, asks: readonly PlannedCard[]): string | null {
  return isBlocker(cause, { cards: Infinity, agents: countAgents(asks) })
    ? null
    : (asks[0]?.agent_id ?? null);
}

/** `asks` have the most urgent first. With no `reason`, the destination's own match chose them. */
export function withAsks(
  incident: Incident,
  asks: readonly PlannedCard[],
  reason: PingReason | null,
): Incident {
  const [rank, agent] = [rankOf(asks[0]), soleAgentOf(incident.cause, asks)];
  const isNew = incident.fleets.length === 0;
  return {
    ...incident,
    sole_agent_id: isNew || agent === incident.sole_agent_id ? agent : null,
    fleets: [...new Set([...incident.fleets, ...asks.map(({ fleet }) => fleet)])],
    rank: Math.max(rank, incident.rank),
    reason: reason ?? incident.reason,
    is_matched: incident.is_matched || !reason,
    is_requested: incident.is_requested || Boolean(reason) || rank > incident.rank,
    is_due: true,
  };
}

export interface NextEvent {
  action?: IncidentAction;
  /** Undefined if the incident is over. */
  after?: Incident;
}

/** The event that brings PagerDuty one step closer to the state of the incident's asks. */
export function nextEventOf({ has_asks, has_unattended_asks, ...incident }: ReadyIncident): NextEvent {
  const { sent, is_requested, is_matched } = incident;
  const settled = { ...incident, is_requested: false, is_due: false };
  if (!has_asks) return sent ? { action: 'resolve' } : {};
  if (!has_unattended_asks)
    return sent === 'trigger'
      ? { action: 'acknowledge', after: { ...settled, sent: 'acknowledge' } }
      : { after: settled };
  if (!is_requested && (sent === 'trigger' || !is_matched)) return { after: settled };
  // PagerDuty pages nobody for an acknowledged incident, and no event takes an acknowledgement back.
  if (sent === 'acknowledge')
    return { action: 'resolve', after: { ...incident, sent: null, round: incident.round + 1, is_due: true } };
  return { action: 'trigger', after: { ...settled, sent: 'trigger' } };
}
