import { stateOf } from '../cards/state.ts';
import type { ExportRecord } from './records.ts';

// How records become the rows of a table. Programs read these by position too, so a new column goes last.

export const COLUMNS = {
  cards: [
    ...['record', 'card_id', 'at', 'fleet', 'agent_slug', 'title', 'body', 'type', 'category', 'priority'],
    ...['state', 'occurrences', 'number', 'kind', 'by', 'owner', 'tags', 'group_key', 'blocked_on', 'cause'],
    ...['source_app', 'source_link', 'agent_name', 'first_seen_at', 'waiting_since', 'taken_at', 'read_at'],
    ...['snoozed_until', 'archived_at', 'metadata', 'detail', 'run_id'],
  ],
  audit: ['record', 'id', 'at', 'by', 'action', 'target', 'detail'],
};

/** What an export is of. */
export type Subject = keyof typeof COLUMNS;

/** The row's values by column. Any other values in it are left out of the table. */
export function rowOf(each: ExportRecord): Record<string, unknown> {
  switch (each.record) {
    case 'card': {
      const { id, last_seen_at, triaged_by, tags } = each;
      return {
        ...each,
        card_id: id,
        at: last_seen_at,
        state: stateOf(each),
        by: triaged_by,
        tags: tags.join(', '),
      };
    }
    case 'occurrence': {
      const { source, tags, ...post } = each.payload_json;
      const posted = { ...post, source_app: source?.app, source_link: source?.link, tags: tags?.join(', ') };
      return { ...posted, ...each, at: each.seen_at };
    }
    case 'timeline': {
      const { record, card_id, fleet, agent_slug, id, at, kind, by, ...rest } = each;
      const { text, ...detail } = rest as { text?: string };
      return { record, card_id, fleet, agent_slug, at, kind, by, body: text, detail };
    }
    case 'audit':
      return each;
    case 'end': {
      const { record, ...detail } = each;
      return { record, detail };
    }
  }
}
