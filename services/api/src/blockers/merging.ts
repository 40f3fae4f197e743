import { type Card, kindOf, routes, type StoredCard, toCard } from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import {
  allows,
  causesOfAsks,
  changeCards,
  detachedCauseOf,
  findBlocker,
  type Grant,
  isCardId,
  mergeCauses,
  readCards,
  splitCause,
} from '@agent-center/store';
import type { Reader } from '../access/identity.ts';
import { requireRole } from '../access/require-role.ts';
import type { ApiContext } from '../context.ts';
import { spreadOwner } from '../owners/blocker-owner.ts';
import { fleetsToActIn, readableBy, refuseMissingCard } from '../triage/responder.ts';
import { requireBlocker, requireBlockerToChange } from './require-blocker.ts';

const isDetached = ({ cause }: Card): boolean => cause !== null && kindOf(cause) === 'detached';

export function mergingEndpoints(context: ApiContext): Endpoint[] {
  const { on, db } = context;

  /** Throws a 403 if the id names something that the caller can read but may not change. */
  async function refuseIfReadOnly(caller: Reader, id: string): Promise<void> {
    const readable = readableBy(caller);
    const [card] = isCardId(id) ? await readCards(db, readable, [id]) : [];
    const named = card ?? (await findBlocker(db, readable, id));
    if (named) requireRole(caller, 'responder', named.fleet);
  }

  async function causesNamedBy(caller: Reader, grant: Grant, ids: readonly string[]): Promise<string[]> {
    const ofAsks = await causesOfAsks(db, grant, ids);
    const causes = new Set<string>();
    for (const id of new Set(ids)) {
      const cause = ofAsks.get(id) ?? (await findBlocker(db, grant, id))?.cause;
      if (!cause) {
        await refuseIfReadOnly(caller, id);
        const detail = `${JSON.stringify(id)} is the id of no waiting ask and no blocker, so nothing was merged.`;
        throw new Problem('not-found', detail);
      }
      causes.add(cause);
    }
    return [...causes];
  }

  /** `causeFor` returns the card's next cause, where null stands for the one that its words give it. */
  async function changeCause(
    caller: Reader,
    id: string,
    causeFor: (card: StoredCard) => string | null,
  ): Promise<Card> {
    const changed = await changeCards(db, [id], ([card], feed) => {
      feed.actor = caller.name;
      if (!card || !allows(caller.grant, card.fleet)) return undefined;
      const cause = causeFor(card);
      return cause === card.cause ? card : feed.draft.put({ ...card, cause, chosen_cause: cause });
    });
    return changed ? toCard(changed) : refuseMissingCard(db, caller, id);
  }

  return [
    on(routes.mergeBlockers, async ({ caller, body: { ids, fleet } }) => {
      const grant = fleetsToActIn(caller, fleet);
      const causes = await causesNamedBy(caller, grant, ids);
      const [only = ''] = causes;
      // A repeat of a merge finds its asks together, and changes nothing.
      const together = causes.length === 1 && (await findBlocker(db, grant, only));
      if (together) return { status: 200, body: together };
      if (new Set(ids).size < 2) throw new Problem('conflict', 'These ids name one ask. Send two or more.');
      const merged = await mergeCauses(db, grant, { causes, pickedIds: ids, by: caller.name });
      await spreadOwner(context, caller, grant, merged);
      return { status: 200, body: await requireBlocker(db, grant, merged) };
    }),

    on(routes.splitBlocker, async ({ caller, params }) => {
      const { blocker, grant } = await requireBlockerToChange(db, caller, params.id);
      if (blocker.reason !== 'merged')
        throw new Problem(
          'conflict',
          'Nobody merged this blocker. To take an ask out of it, detach that ask.',
        );
      return { status: 200, body: { changed: await splitCause(db, grant, blocker.cause, caller.name) } };
    }),

    on(routes.detach, async ({ caller, params }) => ({
      status: 200,
      body: await changeCause(caller, params.id, (card) => {
        if (card.category !== 'attention') throw new Problem('conflict', 'Only an ask can be in a blocker.');
        return isDetached(card) ? card.cause : detachedCauseOf(card);
      }),
    })),

    on(routes.attach, async ({ caller, params }) => ({
      status: 200,
      body: await changeCause(caller, params.id, (card) => (isDetached(card) ? null : card.cause)),
    })),
  ];
}
