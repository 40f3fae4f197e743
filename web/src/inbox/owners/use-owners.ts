import { computed, type Ref, shallowRef } from 'vue';
import { ownName } from '../../session/session.ts';
import type { Keys } from '../../shell/keys.ts';
import { ignoreSecondPress } from '../../shell/second-press.ts';
import type { Row } from '../list/rows.ts';
import { mayActOn, mayChange } from '../permissions.ts';
import type { Request } from '../triage/requests.ts';
import type { TriageControl } from '../triage/use-triage.ts';
import { OWNER_LOOKS } from './actions.ts';
import { type OwnerOffer, ownerOffersFor, type Ownership, ownershipOf } from './ownership.ts';
import { whoHas } from './wording.ts';

const ownershipIn = (rows: readonly Row[]): Ownership =>
  ownershipOf(rows.filter(mayActOn), ownName.value, mayChange);

export const offersOn = (rows: readonly Row[]): OwnerOffer[] => ownerOffersFor(ownershipIn(rows));

/** A sentence that says from whom a request would take asks. */
export function describeOthers({ rows, matching }: Request): string {
  const who = whoHas(ownershipIn(rows).others);
  if (matching) return `${who} some of these, and others may have those that are not loaded.`;
  return `${who} ${rows.length === 1 ? 'this' : 'some or all of these'}.`;
}

export interface OwnerControl {
  /** What can be done to the selection, or else to the row under the cursor. */
  offers: Readonly<Ref<OwnerOffer[]>>;
  /** A request that waits for the person to pick an assignee, or to confirm that it takes from somebody. */
  asking: Ref<Request | undefined>;
  /** Starts an action on those rows, or on the one row given. */
  start(offer: OwnerOffer | undefined, row?: Row): void;
  answer(to?: string): void;
  keys: Keys;
}

export function useOwners({ targetsNow, requestFor, proceed }: TriageControl): OwnerControl {
  const asking = shallowRef<Request>();
  const offers = computed(() => offersOn(targetsNow.value));

  function start(offer: OwnerOffer | undefined, row?: Row): void {
    if (!offer) return;
    // Who has a selected row now is what the person is shown, and so what they agree to.
    const request = {
      ...requestFor(offer.action, row),
      rows: row ? [row] : targetsNow.value,
      takesOver: offer.takesOver,
    };
    // Take turns into Release under the finger.
    ignoreSecondPress();
    if (offer.action === 'assign' || offer.takesOver) asking.value = request;
    else proceed(request);
  }

  function answer(to?: string): void {
    const request = asking.value;
    asking.value = undefined;
    ignoreSecondPress();
    if (request) proceed({ ...request, to });
  }

  const keys = Object.fromEntries(
    Object.entries(OWNER_LOOKS).map(([action, { key }]) => [
      key,
      () => start(offers.value.find((offer) => offer.action === action)),
    ]),
  );
  return { offers, asking, start, answer, keys };
}
