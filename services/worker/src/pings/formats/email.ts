import type { PendingPing } from '@agent-center/store/pings';
import { linkedDigestOf } from './digest.ts';
import { sourceLinkOf } from './source-link.ts';
import { paragraphsOf, plainTextOf } from './styled-text.ts';
import { truncateEnd } from './truncate.ts';

const MAX_SUBJECT_BYTES = 250;

export interface Email {
  subject: string;
  text: string;
  messageId: string;
  inReplyTo?: string;
  references?: string;
  priority: 'high' | 'normal';
  headers: Record<string, string>;
}

/**
 * Plain text, so that nothing an agent wrote is loaded or passes for a link. Its words go into no header but the
 * subject. `domain` is the sender's.
 */
export function emailOf({ id, content }: PendingPing, link: string | undefined, domain: string): Email {
  const { kind, title, priority, cards } = content;
  const [card] = kind === 'summary' ? [] : cards;
  // No mail has this id. All those about one ask or blocker name it as their parent, which makes them a thread.
  const thread = card && `<${card.cause?.replace(/[^\w.-]/g, '') ?? `card.${card.id}`}@${domain}>`;
  const source = sourceLinkOf(content);
  const links = [source && `${source.label}: ${source.url}`, link && `Open in Agent Center: ${link}`];
  const text = [
    title,
    linkedDigestOf(content, link) ?? plainTextOf(paragraphsOf(content)),
    links.filter(Boolean).join('\n'),
    '-- \nSent by Agent Center. No agent sees a reply to this mail.',
  ];
  return {
    // A mail program would decode "=?…?=", and so show other words than the card has.
    subject: truncateEnd(title.replace(/[\s\p{Cc}]+/gu, ' ').replaceAll('=?', '= ?'), MAX_SUBJECT_BYTES),
    text: text.filter(Boolean).join('\n\n'),
    messageId: `<${id}@${domain}>`,
    inReplyTo: thread,
    references: thread,
    priority: priority === 'urgent' ? 'high' : 'normal',
    // These keep out-of-office replies away.
    headers: { 'Auto-Submitted': 'auto-generated', 'X-Auto-Response-Suppress': 'All' },
  };
}
