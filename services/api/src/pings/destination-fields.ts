import { randomBytes, randomUUID } from 'node:crypto';
import type {
  Destination,
  DestinationChange,
  DestinationKind,
  NewDestination,
} from '@agent-center/contracts';
import type { Settings } from '@agent-center/runtime';
import type { StoredDestination } from '@agent-center/store/pings';
import type { z } from 'zod';
import { withAgentSlug } from './agent-slug.ts';
import { checkAddress } from './check-address.ts';

// How a shared destination is stored, and what of it a reply shows.

export function toDestination(stored: StoredDestination): Destination {
  const { id, kind, name, url, match, min_priority, created_at, gone_at } = stored;
  const host = new URL(url).host;
  return { id, kind: kind as DestinationKind, name, host, match, min_priority, created_at, gone_at };
}

/** Throws if its address may not be used. `secret` is for the reply, which shows it this once. */
export async function newDestination(
  { kind, url, name, token, match, min_priority }: z.output<typeof NewDestination>,
  settings: Settings,
): Promise<{ destination: StoredDestination; secret?: string }> {
  await checkAddress('url', url, settings);
  const secret = kind === 'webhook' ? `whsec_${randomBytes(32).toString('base64')}` : undefined;
  const destination: StoredDestination = {
    id: randomUUID(),
    kind,
    name: name ?? new URL(url).host,
    url,
    secret: secret ?? token ?? null,
    match: withAgentSlug(match),
    min_priority,
    quiet_hours: null,
    owner: null,
    fleets: 'all',
    created_at: new Date().toISOString(),
    lapses_at: null,
    gone_at: null,
  };
  return { destination, secret };
}

export function changedDestination(
  stored: StoredDestination,
  change: z.output<typeof DestinationChange>,
): StoredDestination {
  const changed = { ...stored, ...change };
  return { ...changed, match: withAgentSlug(changed.match) };
}
