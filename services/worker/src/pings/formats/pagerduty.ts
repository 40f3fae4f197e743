import type { Priority } from '@agent-center/contracts';
import type { PendingPing } from '@agent-center/store/pings';
import { JSON_TYPE, type PingRequest, type PingRequests } from './request.ts';
import { sourceLinkOf } from './source-link.ts';
import { paragraphsOf, plainTextOf } from './styled-text.ts';
import { truncateEnd } from './truncate.ts';

const MAX_SUMMARY_BYTES = 1024;

const SEVERITIES: Record<Priority, string> = {
  urgent: 'critical',
  high: 'error',
  normal: 'warning',
  low: 'info',
  min: 'info',
};

/** An event of the Events API v2. A test has no incident yet, and is the trigger of one with its own id. */
export function pagerDutyRequests(
  { id, content, destination, created_at }: PendingPing,
  link: string | undefined,
): PingRequests {
  const incident = content.incident ?? { action: 'trigger', id, round: 1 };
  const requestWith = (fields: object): PingRequest => ({
    url: new URL(destination.url),
    headers: JSON_TYPE,
    body: JSON.stringify({
      routing_key: destination.secret,
      event_action: incident.action,
      dedup_key: `agent-center-${incident.id}-${incident.round}`,
      ...fields,
    }),
  });
  if (incident.action !== 'trigger') return [requestWith({})];

  const [card] = content.cards;
  const required = {
    summary: truncateEnd(content.title, MAX_SUMMARY_BYTES),
    source: card?.agent_slug ?? 'agent-center',
    severity: card ? SEVERITIES[content.priority] : 'info',
  };
  const payload = {
    ...required,
    timestamp: created_at,
    group: card?.fleet,
    class: card?.type,
    custom_details: { text: plainTextOf(paragraphsOf(content)), asks: content.count },
  };
  const source = sourceLinkOf(content);
  const links = source && [{ href: source.url, text: source.label }];
  return [
    requestWith({ payload, client: 'Agent Center', client_url: link, links }),
    requestWith({ payload: required }),
  ];
}
