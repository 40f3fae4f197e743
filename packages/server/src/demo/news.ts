import type { PastEvent } from './history.ts';
import { source } from './templates.ts';

const STORM_POSTS = 140;

/** The payment provider's retries began last night, and have never fired before. */
const RETRY_STORM = Array.from({ length: STORM_POSTS }, (_, index): PastEvent => ({
  minutesAgo: 9 * 60 - index,
  agent: 'Invoice Runner',
  kind: 'fire',
  post: {
    type: 'webhook.retried',
    group_key: 'webhooks/payouts',
    title: 'The payout webhook timed out, and was retried',
    body: 'Each retry succeeded, so no payout is late.',
    priority: 'low',
    ...source('status', 'checks/payouts'),
  },
}));

const FIRST_OF_ITS_KIND: PastEvent = {
  minutesAgo: 14 * 60,
  agent: 'Backup Keeper',
  kind: 'fire',
  post: {
    type: 'disk.filling',
    group_key: 'disk/backups',
    title: 'The backup volume is 85% full',
    body: 'At this rate it has room for about three more weeks.',
    priority: 'high',
  },
};

/** What the Digest finds new, and unusually loud. */
export const NEWS: PastEvent[] = [...RETRY_STORM, FIRST_OF_ITS_KIND];
