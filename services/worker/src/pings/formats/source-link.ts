import type { PingContent } from '@agent-center/store/pings';

export interface LabelledLink {
  label: string;
  url: string;
}

/** The label is the link's own host. The agent's name for the app could make any link look like a trusted one. */
export function sourceLinkOf({ kind, cards: [card] }: PingContent): LabelledLink | undefined {
  const url = kind !== 'summary' && URL.parse(card?.source_link ?? '');
  return url ? { label: `Open ${url.hostname}`, url: url.href } : undefined;
}
