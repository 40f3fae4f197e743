import type { Destination } from '@agent-center/contracts';
import { invalid } from '@agent-center/runtime';
import { scheduled } from '@agent-center/store/digest';
import type { StoredDestination } from '@agent-center/store/pings';

export const NO_PAGERDUTY_DIGESTS =
  'PagerDuty would open an incident for each digest. Send digests to Slack, ntfy, email or a webhook.';

/** The fields that say what a destination gets besides, or in place of, the cards that it matches. */
type Purpose = Pick<Destination, 'escalations_only' | 'digests_only' | 'digest'>;

export function purposeOf({ fleets, digest }: Pick<StoredDestination, 'fleets' | 'digest'>): Purpose {
  // An older replica can make a destination follow its fleets again, and leaves `is_only` as it was.
  const digests_only = fleets.length === 0 && Boolean(digest?.is_only);
  return {
    escalations_only: fleets.length === 0 && !digests_only,
    digests_only,
    digest: digest?.schedule ?? null,
  };
}

function checkPurpose(
  kind: StoredDestination['kind'],
  { escalations_only, digests_only, digest }: Purpose,
): void {
  if (digest && kind === 'pagerduty') throw invalid([{ loc: 'digest', msg: NO_PAGERDUTY_DIGESTS }]);
  if (digests_only && escalations_only)
    throw invalid([
      { loc: 'digests_only', msg: 'Send only escalations_only. It gets its digests then too.' },
    ]);
  if (digests_only && !digest)
    throw invalid([
      { loc: 'digest', msg: 'With no schedule it would get nothing. Send one, or turn digests_only off.' },
    ]);
}

/**
 * What is not sent stays, but turning one "only" on turns the other off. With either, the destination follows no
 * fleet, which the workers of every release understand.
 */
export function withPurpose(destination: StoredDestination, sent: Partial<Purpose>): StoredDestination {
  const before = purposeOf(destination);
  const {
    escalations_only = before.escalations_only && !sent.digests_only,
    digests_only = before.digests_only && !sent.escalations_only,
    digest: schedule = before.digest,
  } = sent;
  checkPurpose(destination.kind, { escalations_only, digests_only, digest: schedule });
  return {
    ...destination,
    fleets: escalations_only || digests_only ? [] : 'all',
    digest:
      schedule &&
      scheduled(destination.digest, { schedule, is_only: digests_only }, new Date().toISOString()),
  };
}
