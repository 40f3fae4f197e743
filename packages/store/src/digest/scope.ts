import type { DigestCard } from '@agent-center/contracts';
import { bucketNumber, BUCKETS, type ListBucket } from '../feed/buckets.ts';
import type { Grant } from '../grant.ts';
import { sql, type Sql } from '../sql.ts';
import type { DigestPaths } from './paths.ts';

/** What one digest is about. The period holds `since`, and ends just before `until`. */
export interface Scope {
  grant: Grant;
  since: string;
  until: string;
  paths: DigestPaths;
}

/** The numbers of the list buckets that pass the test, as an array. */
export function bucketsWhere(isWanted: (bucket: ListBucket) => boolean = () => true): Sql {
  return sql`${BUCKETS.filter(isWanted).map(bucketNumber)}::smallint[]`;
}

export type Quotable = Omit<DigestCard, 'at' | 'path'>;

export function toDigestCard({ paths }: Scope, card: Quotable, at: string): DigestCard {
  const { id, title, agent_name, agent_slug, fleet, category, priority } = card;
  return { id, title, agent_name, agent_slug, fleet, category, priority, at, path: paths.card(id) };
}
