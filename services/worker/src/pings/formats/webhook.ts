import { createHmac } from 'node:crypto';
import type { PendingPing } from '@agent-center/store/pings';
import { JSON_TYPE, type PingRequests } from './request.ts';

/** The body and its signature follow the Standard Webhooks specification. */
export function webhookRequests(
  { id, content, destination, created_at }: PendingPing,
  link: string | undefined,
): PingRequests {
  const { kind, title, text, priority, count, cards, reason = null, digest } = content;
  const data = { title, text, priority, url: link ?? null, count, cards, reason, digest };
  const body = JSON.stringify({ type: `ping.${kind}`, timestamp: created_at, data });
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from((destination.secret ?? '').replace(/^whsec_/, ''), 'base64');
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  const headers = {
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  };
  return [{ url: new URL(destination.url), headers: { ...JSON_TYPE, ...headers }, body }];
}
