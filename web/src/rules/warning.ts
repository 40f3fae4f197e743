import type { NewRule, RuleAction, RulePreview } from '@agent-center/contracts';
import { MAX_UNDOABLE } from '@agent-center/contracts/bulk-limits';
import { exact, pluralize } from '../format/numbers.ts';

/** A rule may change this many open cards without a warning. */
const FEW_CARDS = 10;

const VERBS: Record<RuleAction, string> = {
  mute: 'mute',
  snooze: 'snooze',
  archive: 'archive',
  set_priority: 'set the priority of',
};

/**
 * What a person must confirm before a rule is added, if it would reach further than they may have meant. `open`
 * counts the open cards that it is to be applied to.
 */
export function warningAbout(
  { match, action }: Pick<NewRule, 'match' | 'action'>,
  open: Pick<RulePreview, 'count' | 'complete'> = { count: 0, complete: true },
): string | undefined {
  const matchesEverything = Object.keys(match).length === 0;
  if (!matchesEverything && open.complete && open.count <= FEW_CARDS) return undefined;

  const verb = VERBS[action];
  const sentences = [];
  if (matchesEverything)
    sentences.push(`No field is filled in, so it will ${verb} every card that fires, asks included.`);
  if (open.count > 0 || !open.complete) {
    sentences.push(
      `It will ${verb} ${open.complete ? '' : 'at least '}${pluralize(open.count, 'open card')} now.`,
    );
    if (action === 'set_priority') sentences.push('That cannot be undone.');
    else if (!open.complete)
      sentences.push(`If more than ${exact(MAX_UNDOABLE)} change, that cannot be undone.`);
  }
  return sentences.join(' ');
}
