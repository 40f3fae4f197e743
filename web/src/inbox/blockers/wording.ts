import type { Blocker } from '@agent-center/contracts';
import { pluralize } from '../../format/numbers.ts';

/** Why a blocker's asks belong together, as its row and its pane say it. */
export const REASONS: Record<Blocker['reason'], { short: string; long: string }> = {
  named: { short: 'same obstacle', long: 'This is what their agents say they are blocked on.' },
  failure: { short: 'same failure', long: 'These asks report the same failure of the same thing.' },
  words: { short: 'same words', long: 'These asks say the very same thing.' },
  merged: { short: 'merged', long: 'A person merged these asks.' },
};

export const fleetsOf = ({ fleet, fleets }: Pick<Blocker, 'fleet' | 'fleets'>): string =>
  fleets > 1 ? pluralize(fleets, 'fleet') : fleet;
