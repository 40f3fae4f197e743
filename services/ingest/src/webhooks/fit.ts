import { hash } from 'node:crypto';
import { isRecord, Link, MAX_TAGS, type Post, SentMetadata, storable } from '@agent-center/contracts';
import { z } from 'zod';

// A webhook's sender cannot be told to send less, or something else. So whatever it sent is made to fit.

const MAX_KEY = 200;
const MAX_METADATA = 16 * 1024;

/** A field as text, or "" if it is missing or of another kind. */
export function textOf(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
}

export function recordOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

const SourceTime = z.iso.datetime({ offset: true });

/** An RFC 3339 time, in UTC. Go writes the year 1 for a time that is not set. */
export function timeOf(value: unknown): string | undefined {
  const sent = SourceTime.safeParse(textOf(value).toUpperCase()).data;
  const time = sent && new Date(sent).toISOString();
  return time && /^[1-9]\d{3}-/.test(time) ? time : undefined;
}

export function digest(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32);
}

function cut(text: string, max: number): string {
  return storable(text.length > max ? `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…` : text);
}

function oneLine(text: string, max: number): string {
  return cut(text.replace(/\s+/g, ' ').trim(), max);
}

/** Two long keys that start alike stay apart. Keys are stored, so this must never change. */
export function fitKey(key: string): string {
  return key.length > MAX_KEY ? cut(key, MAX_KEY - 32) + digest(key) : storable(key);
}

function fitMetadata(value: unknown): Post['metadata'] {
  const metadata = SentMetadata.safeParse(value).data;
  return metadata && JSON.stringify(metadata).length <= MAX_METADATA ? metadata : undefined;
}

/** A post as a sender's mapping writes it, with no care for lengths or for whether its links are links. */
export interface Draft extends Pick<Post, 'type' | 'title' | 'body' | 'category' | 'priority'> {
  group_key: string;
  app: string;
  /** The first that is a link is taken. */
  links: unknown[];
  /** By label. */
  actions?: Record<string, unknown>;
  tags?: string[];
  metadata?: unknown;
}

const linkOf = (value: unknown): string | undefined => (value ? Link.safeParse(value).data : undefined);

export function fitPost({ app, links, actions = {}, tags = [], metadata, ...draft }: Draft): Post {
  const link = links.map(linkOf).find(Boolean);
  const type = draft.type
    .slice(0, 100)
    .toLowerCase()
    .match(/[a-z0-9_-]+/g);
  return {
    ...draft,
    type: type?.join('.') ?? 'event',
    title: oneLine(draft.title, 300),
    body: cut(draft.body.trim(), 4000),
    group_key: fitKey(draft.group_key),
    source: { app: oneLine(app, 60), link },
    actions: Object.entries(actions).flatMap(([label, sent]) => {
      const url = linkOf(sent);
      return url && url !== link ? [{ label, url }] : [];
    }),
    tags: tags
      .filter(Boolean)
      .slice(0, MAX_TAGS)
      .map((tag) => oneLine(tag, 100)),
    metadata: fitMetadata(metadata),
  };
}
