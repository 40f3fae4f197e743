import {
  check,
  type DestinationEntry,
  type DestinationKind,
  MAX_DESTINATIONS,
  NewDestination,
} from '@agent-center/contracts';
import { invalid } from '@agent-center/runtime';
import { scheduled } from '@agent-center/store/digest';
import type { StoredDestination } from '@agent-center/store/pings';
import { destinationFrom, toDestination } from '../../pings/destination-fields.ts';
import { destinationEntryOf } from '../entries.ts';
import type { Planner, Planning, Wanted } from '../planning.ts';
import { secretOf, WebhookSecret } from '../secrets.ts';
import type { ResolveMatch } from './matches.ts';
import { namedPlanner, risingIds } from './named-things.ts';

type WantedDestination = Wanted<DestinationEntry, StoredDestination>;

/** The field of an entry that holds what each kind stores as its secret. */
export const SECRET_FIELD_OF: Partial<
  Record<DestinationKind | 'push', 'token' | 'routing_key' | 'signing_secret'>
> = {
  ntfy: 'token',
  pagerduty: 'routing_key',
  webhook: 'signing_secret',
};

/** These stand in for missing values in a plan that is never written, so that the rest of the entry is still checked. */
const STAND_INS = { url: 'https://example.invalid/topic', token: 'token', routing_key: '0'.repeat(32) };
type SentField = keyof typeof STAND_INS;

/** The values that the entry's references lead to. With `keep_secrets`, the stored ones fill the gaps. */
function valuesOf(
  planning: Planning,
  { loc, entry, before }: WantedDestination,
): { values: Partial<Record<SentField, string>>; missing: SentField[] } {
  const values: Partial<Record<SentField, string>> = {};
  const missing: SentField[] = [];
  for (const field of Object.keys(STAND_INS) as SentField[]) {
    const written = entry[field];
    if (written === undefined) continue;
    const kept = field === 'url' ? before?.url : before?.secret;
    const value =
      typeof written === 'string' ? written : secretOf(planning, `${loc}.${field}`, written, kept);
    values[field] = value ?? kept ?? STAND_INS[field];
    if (!value) missing.push(field);
  }
  return { values, missing };
}

function buildDestination(
  planning: Planning,
  resolveMatch: ResolveMatch,
  wanted: WantedDestination,
): StoredDestination {
  const { settings, findings } = planning;
  const { loc, entry, name, before } = wanted;
  const { key, signing_secret, ...fields } = entry;
  if (before && before.kind !== entry.kind) {
    const msg = `"${name}" is a destination of the kind ${before.kind}, which cannot change. Give this one another name, and no key or a new one.`;
    throw invalid([{ loc: 'kind', msg }]);
  }
  if (signing_secret && entry.kind !== 'webhook')
    findings.refuse('invalid', { loc: `${loc}.signing_secret`, msg: 'Send this only for webhook.' });

  const { values, missing } = valuesOf(planning, wanted);
  const named = secretOf(planning, `${loc}.signing_secret`, signing_secret, before?.secret, WebhookSecret);
  const sent = check(NewDestination, { ...fields, ...values }, '');
  if (sent.errors) throw invalid(sent.errors);
  const fresh = destinationFrom({ ...sent.value, match: resolveMatch(loc, entry.match) }, settings);

  const isNewAddress = fresh.url !== before?.url;
  if (isNewAddress && !entry.to && !missing.includes('url'))
    findings.newAddresses.push({ loc, url: fresh.url });
  // Otherwise whoever may apply could have a secret that they do not know sent to a server of their own.
  const keptField = missing.find((field) => field !== 'url');
  if (isNewAddress && before?.secret && keptField && planning.request.keep_secrets)
    throw invalid([{ loc: keptField, msg: 'The address changes, so this needs its value again.' }]);

  const secret = entry.kind === 'webhook' ? (named ?? before?.secret ?? fresh.secret) : fresh.secret;
  if (entry.kind === 'webhook' && !signing_secret && secret && secret === fresh.secret)
    findings.newSecrets.push({ kind: 'destination', name, field: 'signing_secret', value: secret });
  const digest = fresh.digest && scheduled(before?.digest ?? null, fresh.digest, planning.now);
  return { ...fresh, secret, digest, gone_at: isNewAddress ? null : before.gone_at };
}

/** Which of the parts that the audit log never shows are new. */
function replacedParts(before: StoredDestination, after: StoredDestination): string[] | undefined {
  const isNewAddress = after.kind !== 'email' && before.url !== after.url;
  const parts = [isNewAddress ? 'address' : [], before.secret === after.secret ? [] : 'secret'].flat();
  return parts.length > 0 ? parts : undefined;
}

export function destinationPlanner(
  planning: Planning,
  resolveMatch: ResolveMatch,
): Planner<DestinationEntry, StoredDestination> {
  const newId = risingIds(planning.now);
  return {
    ...namedPlanner(planning, 'destination', planning.state.things.destination, {
      max: MAX_DESTINATIONS,
      auditDetailOf(destination, before) {
        const { name, created_at, gone_at, next_digest_at, ...detail } = toDestination(destination);
        return { ...detail, replaced: before && replacedParts(before, destination) };
      },
    }),
    build(wanted) {
      const { id, created_at } = wanted.before ?? { id: newId(), created_at: planning.now };
      return { ...buildDestination(planning, resolveMatch, wanted), id, created_at };
    },
    describe: destinationEntryOf,
    secretsOf: ({ kind, url, secret }) =>
      kind === 'email' ? {} : { url, [SECRET_FIELD_OF[kind] ?? 'secret']: secret },
  };
}
