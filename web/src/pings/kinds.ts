import type { DestinationKind } from '@agent-center/contracts';

export const KIND_NAMES: Record<DestinationKind, string> = {
  slack: 'Slack',
  ntfy: 'ntfy',
  webhook: 'Webhook',
  pagerduty: 'PagerDuty',
  email: 'E-mail',
};

/** An input that says where a destination is. `name` is the API's, and the rest goes to `BaseInput`. */
export interface AddressField {
  name: 'url' | 'token' | 'routing_key' | 'to';
  label: string;
  placeholder?: string;
  hint?: string;
  required?: true;
}

export const ADDRESS_FIELDS: Record<DestinationKind, AddressField[]> = {
  slack: [
    {
      name: 'url',
      label: 'Incoming webhook',
      placeholder: 'https://hooks.slack.com/services/…',
      required: true,
    },
  ],
  ntfy: [
    { name: 'url', label: "The topic's address", placeholder: 'https://ntfy.sh/my-team', required: true },
    { name: 'token', label: 'Access token', placeholder: 'None' },
  ],
  webhook: [{ name: 'url', label: 'Endpoint', placeholder: 'https://…', required: true }],
  pagerduty: [
    {
      name: 'routing_key',
      label: 'Integration key',
      hint: 'From an Events API v2 integration of a PagerDuty service. Only asks are sent.',
      required: true,
    },
    {
      name: 'url',
      label: 'Address',
      placeholder: 'https://events.pagerduty.com',
      hint: 'For an account in the EU, use https://events.eu.pagerduty.com.',
    },
  ],
  email: [
    { name: 'to', label: 'Recipients', placeholder: 'on-call@example.com, lead@example.com', required: true },
  ],
};
