import type { Card } from '@agent-center/contracts';

/** An agent's link, if it is absolute http(s). */
export function safeLink(link: string | null | undefined): string | undefined {
  return link && /^https?:\/\//i.test(link) && URL.canParse(link) ? link : undefined;
}

/** Where a card leads: its source, or else its first action. */
export function linkOut({
  source_link,
  source_app,
  actions,
}: Card): { url: string; label: string } | undefined {
  const url = safeLink(source_link ?? actions[0]?.url);
  if (!url) return undefined;
  return { url, label: (!source_link && actions[0]?.label) || `Open in ${source_app ?? new URL(url).host}` };
}
