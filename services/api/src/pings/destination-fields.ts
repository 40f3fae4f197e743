import { randomBytes, randomUUID } from 'node:crypto';
import {
  type Destination,
  type DestinationChange,
  type DestinationKind,
  kindMisfitsOf,
  type NewDestination,
} from '@agent-center/contracts';
import { invalid, type Settings } from '@agent-center/runtime';
import { addressesIn, mailtoOf, type StoredDestination } from '@agent-center/store/pings';
import type { z } from 'zod';
import { purposeOf, withPurpose } from './destination-digest.ts';
import { eventsAddressOf } from './pagerduty-address.ts';

// How a shared destination is stored, and what of it a reply shows.

type Sent = z.output<typeof NewDestination>;
type Change = z.output<typeof DestinationChange>;

export function toDestination(stored: StoredDestination): Destination {
  const { id, kind, name, url, match, min_priority, digest, created_at, gone_at } = stored;
  const to = kind === 'email' ? addressesIn(url) : undefined;
  return {
    id,
    kind: kind as DestinationKind,
    name,
    host: to?.[0]?.split('@')[1] ?? new URL(url).host,
    to,
    match,
    min_priority,
    ...purposeOf(stored),
    next_digest_at: digest?.due_at ?? null,
    created_at,
    gone_at,
  };
}

function addressOf(kind: StoredDestination['kind'], { url, to }: Pick<Sent, 'url' | 'to'>): string {
  if (to) return mailtoOf(to);
  return kind === 'pagerduty' ? eventsAddressOf(url) : (url ?? '');
}

function defaultNameOf({ kind, url }: Pick<StoredDestination, 'kind' | 'url'>): string {
  return kind === 'email' ? (addressesIn(url)[0] ?? '').slice(0, 120) : new URL(url).host;
}

const newSigningSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

function checkedMatch(destination: StoredDestination): StoredDestination {
  const { kind, match } = destination;
  if (kind === 'pagerduty' && match.category === 'activity')
    throw invalid([
      { loc: 'match.category', msg: 'PagerDuty gets only asks, since nothing resolves activity.' },
    ]);
  return destination;
}

/** The caller must still pass its address, unless that is for email, to `checkAddress`. */
export function destinationFrom(sent: Sent, settings: Settings): StoredDestination {
  const { kind, name, token, routing_key, match, min_priority } = sent;
  if (kind === 'email' && !settings.SMTP_FROM)
    throw invalid([
      { loc: 'kind', msg: 'This server sends no mail. The operator can set SMTP_URL and SMTP_FROM.' },
    ]);
  const url = addressOf(kind, sent);
  const destination = checkedMatch({
    id: randomUUID(),
    kind,
    name: name ?? defaultNameOf({ kind, url }),
    url,
    secret: kind === 'webhook' ? newSigningSecret() : (token ?? routing_key ?? null),
    match,
    min_priority,
    quiet_hours: null,
    owner: null,
    fleets: 'all',
    digest: null,
    created_at: new Date().toISOString(),
    lapses_at: null,
    gone_at: null,
  });
  return withPurpose(destination, sent);
}

/** A token or a key goes along with each ping. Whoever could keep it for another host could read it there. */
function secretAfter(stored: StoredDestination, url: string, change: Change): string | null {
  const { kind, secret } = stored;
  if (kind === 'webhook') return change.rotate_secret ? newSigningSecret() : secret;
  const sent = change.routing_key ?? change.token;
  if (sent !== undefined) return sent;
  if (!secret || new URL(url).origin === new URL(stored.url).origin) return secret;
  throw invalid([
    kind === 'ntfy'
      ? { loc: 'token', msg: 'The address is on another host. Send the token for it, or null for none.' }
      : { loc: 'routing_key', msg: 'The address is on another host. Send the integration key for it.' },
  ]);
}

/** What is not sent stays. The caller must still pass a new `url` to `checkAddress`. */
export function changedDestination(stored: StoredDestination, change: Change): StoredDestination {
  const { kind } = stored;
  const misfits = kindMisfitsOf(kind as DestinationKind, change);
  if (misfits.length > 0) throw invalid(misfits);
  const { match = stored.match, min_priority = stored.min_priority } = change;
  const url = (change.url ?? change.to) ? addressOf(kind, change) : stored.url;
  // A name that was made from the address would otherwise go on naming the old one.
  const { name = stored.name === defaultNameOf(stored) ? defaultNameOf({ kind, url }) : stored.name } =
    change;
  return checkedMatch({
    ...withPurpose(stored, change),
    name,
    url,
    secret: secretAfter(stored, url, change),
    match,
    min_priority,
    gone_at: url === stored.url ? stored.gone_at : null,
  });
}
