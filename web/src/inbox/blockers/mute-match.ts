import type { Card, Match } from '@agent-center/contracts';
import type { BlockerRow } from '../list/rows.ts';

/**
 * A rule cannot match a cause, so this is the nearest match: asks of the blocker's commonest type. It always
 * names a type, since a blocker that spans fleets and types would otherwise offer to mute every ask.
 */
export function matchLike(
  row: Pick<BlockerRow, 'fleet' | 'fleets' | 'agents'>,
  cards: readonly Card[],
): Match {
  const counts = new Map<string, number>();
  for (const { type } of cards) counts.set(type, (counts.get(type) ?? 0) + 1);
  const [type] = [...counts].reduce((most, each) => (each[1] > most[1] ? each : most));
  return {
    category: 'attention',
    type,
    ...(row.fleets === 1 && { fleet: row.fleet }),
    ...(row.agents === 1 && { agent: cards[0]?.agent_slug }),
  };
}
