import type { DestinationKind } from '@agent-center/contracts';

export const KIND_NAMES: Record<DestinationKind, string> = {
  slack: 'Slack',
  ntfy: 'ntfy',
  webhook: 'Webhook',
  pagerduty: 'PagerDuty',
  email: 'E-mail',
};
