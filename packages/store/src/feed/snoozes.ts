import { afterSnoozeEnded } from '@agent-center/contracts/lifecycle';
import type { Database } from '../database.ts';
import { sql } from '../sql.ts';
import { changeCardsWhere } from './change-cards.ts';

const CHUNK = 500;

export async function nextSnoozeEnd(db: Database): Promise<Date | undefined> {
  const next = await db.card.findFirst({
    where: { snoozed_until: { not: null } },
    orderBy: { snoozed_until: 'asc' },
    select: { snoozed_until: true },
  });
  return next?.snoozed_until ?? undefined;
}

/** Wakes a chunk of the cards whose snooze has ended. */
export async function wakeSnoozedCards(db: Database, now: Date): Promise<void> {
  const due = sql`c.snoozed_until <= ${now.toISOString()}::timestamp LIMIT ${CHUNK}`;
  await changeCardsWhere(db, due, (cards, { draft }) => {
    for (const card of cards) draft.put(afterSnoozeEnded(card, now.toISOString()));
  });
}
