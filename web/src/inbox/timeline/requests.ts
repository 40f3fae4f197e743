import type { Page, TimelineEntry } from '@agent-center/contracts';
import { api } from '../../api/client.ts';
import { streamStarted } from '../../live/feed.ts';

const PAGE = 20;

/** Whose timeline it is: a card's, or a blocker's within a fleet or all of them. */
export type Subject = { card: string } | { cause: string; fleet: string | undefined };

/** Newest first. */
export async function fetchEntries(
  subject: Subject,
  cursor?: string,
): Promise<{ body: Page<TimelineEntry> }> {
  await streamStarted();
  const query = { order: 'newest', limit: PAGE, cursor } as const;
  return 'card' in subject
    ? api.call('GET /api/v1/notifications/:id/timeline', { params: { id: subject.card }, query })
    : api.call('GET /api/v1/blockers/:id/timeline', {
        params: { id: subject.cause },
        query: { ...query, fleet: subject.fleet },
      });
}

export function sendNote(subject: Subject, text: string): Promise<unknown> {
  return 'card' in subject
    ? api.call('POST /api/v1/notifications/:id/notes', { params: { id: subject.card }, body: { text } })
    : api.call('POST /api/v1/blockers/:id/notes', {
        params: { id: subject.cause },
        body: { text, fleet: subject.fleet },
      });
}
