import type { Card } from '../cards/card.ts';

// There are no schemas here, so that the dashboard can fold its rows by the same rule as the server.

/** A cause is one of these words, a dot, and a key. Causes are stored. */
export type CauseKind = 'named' | 'failure' | 'words' | 'merged' | 'detached';

/** How many causes or ids one request may name. */
export const MAX_CAUSES = 200;

/** Tells a cause from an id, where either may name a blocker. */
export const isCause = (key: string | undefined): boolean => /^[a-z]+\.[^,]{1,200}$/.test(key ?? '');

export function kindOf(cause: string): CauseKind {
  return cause.slice(0, cause.indexOf('.')) as CauseKind;
}

/**
 * Whether the waiting asks with this cause are a blocker. An agent that asks the same words under two group keys
 * has said that they are two things, so words alone join only the asks of different agents.
 */
export function isBlocker(cause: string, { cards, agents }: { cards: number; agents: number }): boolean {
  return (kindOf(cause) === 'words' ? agents : cards) > 1;
}

export function countAgents(cards: readonly Pick<Card, 'agent_id'>[]): number {
  return new Set(cards.map(({ agent_id }) => agent_id)).size;
}
