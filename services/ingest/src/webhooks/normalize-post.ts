import { hash } from 'node:crypto';
import {
  Link,
  MAX_TAGS,
  type Post,
  postFields,
  SentMetadata,
  storable,
  withoutTerminalCodes,
} from '@agent-center/contracts';

// A webhook's sender cannot act on a validation error, so values that break a post's limits are shortened or
// dropped here, and never refused.

export const MAX_TITLE_LENGTH = 300;
const MAX_KEY_LENGTH = 200;
const MAX_METADATA_LENGTH = 16 * 1024;

export function digest(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32);
}

function truncate(text: string, max: number): string {
  return storable(text.length > max ? `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…` : text);
}

export function oneLine(text: string, max: number): string {
  return truncate(withoutTerminalCodes(text).replace(/\s+/g, ' ').trim(), max);
}

/**
 * Shortens a long key, and appends its hash so that keys with the same start stay distinct. Group keys are
 * stored, so the result must never change.
 */
export function normalizeGroupKey(key: string): string {
  return key.length > MAX_KEY_LENGTH ? truncate(key, MAX_KEY_LENGTH - 32) + digest(key) : storable(key);
}

function normalizeMetadata(value: unknown): Post['metadata'] {
  const metadata = SentMetadata.safeParse(value).data;
  return metadata && JSON.stringify(metadata).length <= MAX_METADATA_LENGTH ? metadata : undefined;
}

/** A post as it is mapped from a sender's payload, before its lengths and links are checked. */
export interface PostDraft extends Pick<Post, 'type' | 'title' | 'body' | 'category' | 'priority'> {
  group_key: string;
  run_id?: string;
  blocked_on?: unknown;
  app: string;
  /** Candidates for the source link. The first valid one is used. */
  links: unknown[];
  /** Action URLs, keyed by their labels. */
  actions?: Record<string, unknown>;
  tags?: string[];
  metadata?: unknown;
}

const linkOf = (value: unknown): string | undefined => (value ? Link.safeParse(value).data : undefined);

export function normalizePost({ app, links, actions = {}, tags = [], metadata, ...draft }: PostDraft): Post {
  const link = links.map(linkOf).find(Boolean);
  const words = draft.type
    .slice(0, 100)
    .toLowerCase()
    .match(/[a-z0-9_-]+/g);
  const type = words?.join('.') ?? 'event';
  return {
    ...draft,
    type,
    title: oneLine(draft.title, MAX_TITLE_LENGTH) || type,
    body: truncate(withoutTerminalCodes(draft.body).trim(), 4000),
    group_key: normalizeGroupKey(draft.group_key),
    run_id: draft.run_id ? normalizeGroupKey(draft.run_id) : undefined,
    // A name that is too long is dropped, because cutting it could give two obstacles the same name.
    blocked_on: postFields.blocked_on.safeParse(draft.blocked_on).data,
    source: { app: oneLine(app, 60) || 'webhook', link },
    actions: Object.entries(actions).flatMap(([label, sent]) => {
      const url = linkOf(sent);
      return url && url !== link ? [{ label, url }] : [];
    }),
    tags: tags
      .filter(Boolean)
      .slice(0, MAX_TAGS)
      .map((tag) => oneLine(tag, 100))
      .filter(Boolean),
    metadata: normalizeMetadata(metadata),
  };
}
