import { type Card, fleetsWith, hasRole } from '@agent-center/contracts';
import { type Database, type Grant, isCardId, narrowed, readCards } from '@agent-center/store';
import type { Reader } from '../access/identity.ts';
import { requireRole } from '../access/require-role.ts';
import { noSuchCard } from '../feed/card-page.ts';

// A responder's grant holds only the fleets where they may act. What they can merely read is a 403, not a 404.

export const readableBy = ({ roles }: Reader): Grant => fleetsWith(roles, 'reader');

/** The fleets in which a request acts, if it may name one. */
export function fleetsToActIn(caller: Reader, fleet: string | undefined): Grant {
  if (fleet && hasRole(caller.roles, 'reader', fleet)) requireRole(caller, 'responder', fleet);
  return narrowed(caller.grant, fleet);
}

export async function requireCardToChange(db: Database, caller: Reader, id: string): Promise<Card> {
  const [card] = isCardId(id) ? await readCards(db, readableBy(caller), [id]) : [];
  if (!card) throw noSuchCard();
  requireRole(caller, 'responder', card.fleet);
  return card;
}

/** Throws the reason why a change found no card with this id. */
export async function refuseMissingCard(db: Database, caller: Reader, id: string): Promise<never> {
  await requireCardToChange(db, caller, id);
  throw noSuchCard();
}
