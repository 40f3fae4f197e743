import type { PingReason } from '@agent-center/contracts';

export const REASON_LABELS: Record<PingReason['kind'], string> = {
  assigned: 'Assigned to you',
  escalation: 'Escalated',
};

/** Why the ping came, in a sentence. */
export function describeReason(reason: PingReason): string {
  if (reason.kind === 'assigned') return `Assigned to you by ${reason.by.replace(/^(person|viewer):/, '')}.`;
  return `Nobody has taken this. It is at step ${reason.step} of ${reason.steps} of the escalation "${reason.name}".`;
}
