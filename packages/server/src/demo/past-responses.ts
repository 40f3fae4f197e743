import type { StoredCard } from '@agent-center/contracts';
import { secondsAfter } from '@agent-center/contracts/lifecycle';
import { changeCards, type Database, listCards } from '@agent-center/store';
import type { SeededRandom } from './random.ts';

const MAX_ANSWERED_ASKS = 1000;
const ESCALATES_AFTER_SECONDS = 15 * 60;

function withResponse(ask: StoredCard, random: SeededRandom): StoredCard {
  const since = ask.waiting_since ?? ask.first_seen_at;
  const waited = (Date.parse(ask.archived_at ?? since) - Date.parse(since)) / 1000;
  const untaken = waited * (0.1 + 0.5 * random.next());
  const hasEscalated = untaken > ESCALATES_AFTER_SECONDS && ['high', 'urgent'].includes(ask.priority);
  return {
    ...ask,
    taken_at: secondsAfter(since, untaken),
    escalated_at: hasEscalated ? secondsAfter(since, ESCALATES_AFTER_SECONDS) : null,
  };
}

/** For the plots. The API dates a take with the current time, so earlier ones are written to the store. */
export async function addPastResponses(db: Database, random: SeededRandom): Promise<void> {
  const answered = await listCards(db, 'all', {
    states: ['archived'],
    category: 'attention',
    order: 'recent',
    limit: MAX_ANSWERED_ASKS,
  });
  const ids = answered.map(({ id }) => id);
  await changeCards(db, ids, (asks, { draft }) => {
    for (const ask of asks) draft.put(withResponse(ask, random));
  });
}
