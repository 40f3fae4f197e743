import type { SentPost } from '@agent-center/contracts';
import type { SeededRandom } from './random.ts';

export const FLEETS = {
  payments: ['Invoice Runner', 'Refund Desk', 'Ledger Reconciler', 'Fraud Screen', 'Checkout Coder'],
  platform: [
    'Deploy Pilot',
    'Uptime Watch',
    'Backup Keeper',
    'Dependency Gardener',
    'Flaky Test Hunter',
    'Image Builder',
  ],
  support: ['Ticket Triager', 'Help Center Writer', 'Translator'],
  research: ['Eval Runner', 'Paper Scout', 'Dataset Curator', 'Old Crawler'],
} as const;

export type AgentName = (typeof FLEETS)[keyof typeof FLEETS][number];

/** The demo revokes this agent's token, to show how a revoked agent looks. */
export const REVOKED_AGENT: AgentName = 'Old Crawler';

export type KeyedPost = SentPost & { group_key: string };

/** A kind of post that an agent sends from time to time. */
export interface PostTemplate {
  agent: AgentName;
  /** How often it is sent, on average. */
  timesADay: number;
  generate: (random: SeededRandom) => KeyedPost;
}

/** A link into one of the invented company's tools. */
export function source(app: string, path: string): { source_app: string; source_link: string } {
  return { source_app: app, source_link: `https://${app}.example.com/${path}` };
}
