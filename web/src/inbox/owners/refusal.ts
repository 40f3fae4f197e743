import { shortNameOf } from '@agent-center/contracts/match-name';
import { pluralize } from '../../format/numbers.ts';
import { ownName } from '../../session/session.ts';
import { LOOKS } from '../triage/actions.ts';
import { type Outcome, ownerAfter, type Request } from '../triage/requests.ts';
import { canHaveOwner } from './ownership.ts';
import { whoHas } from './wording.ts';

export interface Explanation {
  message: string;
  detail: string;
  /** It was a take, and the message has named everyone from whom taking over would take. */
  mayTakeOver: boolean;
}

function whySkipped(
  { takesOver, to }: Request,
  { items, skipped }: Outcome,
  owners: readonly string[],
): string {
  const [them, their, theyAre] = skipped === 1 ? ['it', 'its', 'it is'] : ['them', 'their', 'they are'];
  if (owners.length > 0) return `${whoHas(owners)} ${them}`;
  const closed = `${theyAre} resolved or archived`;
  if (items.filter((card) => !canHaveOwner(card)).length >= skipped) return closed;
  // The server counts the others without saying why, so these are the reasons that it can have had.
  const reasons = [
    !takesOver && `somebody else has ${them}`,
    to && `${shortNameOf(to)} does not respond in ${their} fleet`,
  ];
  return reasons.filter(Boolean).join(', or ') || closed;
}

/** Says why a take, a release or an assignment left some asks as they were, and above all who has them. */
export function explainRefusal(request: Request, outcome: Outcome, subject: string): Explanation {
  const { action, rows, matching, takesOver } = request;
  const { changed, skipped, items } = outcome;
  const expected = [ownerAfter(request), ownName.value];
  const named = [...outcome.owners, ...items.filter(canHaveOwner).flatMap(({ owner }) => owner ?? [])];
  const owners = takesOver ? [] : [...new Set(named)].filter((owner) => !expected.includes(owner));
  const mayTakeOver = action === 'take' && !matching && owners.length > 0;

  if (!changed && !matching && rows.length === 1 && owners.length > 0)
    return { message: `${whoHas(owners)} this already`, detail: subject, mayTakeOver };
  const { done } = LOOKS[action];
  return {
    message: changed ? `${done}: ${pluralize(changed, 'ask')}` : `Not ${done.toLowerCase()}`,
    detail: `${pluralize(skipped, 'ask')} did not change: ${whySkipped(request, outcome, owners)}.`,
    mayTakeOver,
  };
}
