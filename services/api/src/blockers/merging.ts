import { type Card, kindOf, routes, type StoredCard, toCard } from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import {
  allows,
  causesOfAsks,
  changeCards,
  detachedCauseOf,
  findBlocker,
  type Grant,
  mergeCauses,
  narrowed,
  splitCause,
} from '@agent-center/store';
import type { ApiContext } from '../context.ts';
import { noSuchCard } from '../feed/card-page.ts';
import { requireBlocker } from './endpoints.ts';

const isDetached = ({ cause }: Card): boolean => cause !== null && kindOf(cause) === 'detached';

export function mergingEndpoints({ on, db }: ApiContext): Endpoint[] {
  async function causesNamedBy(grant: Grant, ids: readonly string[]): Promise<string[]> {
    const ofAsks = await causesOfAsks(db, grant, ids);
    const causes = new Set<string>();
    for (const id of new Set(ids)) {
      const cause = ofAsks.get(id) ?? (await findBlocker(db, grant, id))?.cause;
      if (!cause) {
        const detail = `${JSON.stringify(id)} is the id of no waiting ask and no blocker, so nothing was merged.`;
        throw new Problem('not-found', detail);
      }
      causes.add(cause);
    }
    return [...causes];
  }

  /** `causeFor` returns the card's next cause, where null stands for the one that its words give it. */
  async function changeCause(
    grant: Grant,
    id: string,
    causeFor: (card: StoredCard) => string | null,
  ): Promise<Card> {
    const changed = await changeCards(db, [id], ([card], { draft }) => {
      if (!card || !allows(grant, card.fleet)) return undefined;
      const cause = causeFor(card);
      return cause === card.cause ? card : draft.put({ ...card, cause, chosen_cause: cause });
    });
    if (!changed) throw noSuchCard();
    return toCard(changed);
  }

  return [
    on(routes.mergeBlockers, async ({ caller, body: { ids, fleet } }) => {
      const grant = narrowed(caller.grant, fleet);
      const causes = await causesNamedBy(grant, ids);
      const [only = ''] = causes;
      // A repeat of a merge finds its asks together, and changes nothing.
      const together = causes.length === 1 && (await findBlocker(db, grant, only));
      if (together) return { status: 200, body: together };
      if (new Set(ids).size < 2) throw new Problem('conflict', 'These ids name one ask. Send two or more.');
      return {
        status: 200,
        body: await requireBlocker(db, grant, await mergeCauses(db, grant, { causes, pickedIds: ids })),
      };
    }),

    on(routes.splitBlocker, async ({ caller: { grant }, params }) => {
      const { cause, reason } = await requireBlocker(db, grant, params.id);
      if (reason !== 'merged')
        throw new Problem(
          'conflict',
          'Nobody merged this blocker. To take an ask out of it, detach that ask.',
        );
      return { status: 200, body: { changed: await splitCause(db, grant, cause) } };
    }),

    on(routes.detach, async ({ caller, params }) => ({
      status: 200,
      body: await changeCause(caller.grant, params.id, (card) => {
        if (card.category !== 'attention') throw new Problem('conflict', 'Only an ask can be in a blocker.');
        return isDetached(card) ? card.cause : detachedCauseOf(card);
      }),
    })),

    on(routes.attach, async ({ caller, params }) => ({
      status: 200,
      body: await changeCause(caller.grant, params.id, (card) => (isDetached(card) ? null : card.cause)),
    })),
  ];
}
