import type { Card, FeedQuery } from '@agent-center/client';
import { stateOf } from '@agent-center/contracts/card-state';
import { valueMatcherOf } from '@agent-center/contracts/feed-query';
import { type Command, Option } from 'commander';
import { categoryOption, lowerCased, priorityOption } from '../common/arguments.ts';

/** The filters that `feed` has the server apply, and that `watch` applies to each change. */
export type Filter = Pick<FeedQuery, 'category' | 'priority' | 'agent' | 'fleet' | 'type' | 'tag' | 'unread'>;

export function withFilterOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--asks', 'only what needs you; short for --category attention').implies({
        category: 'attention',
      }),
    )
    .addOption(categoryOption('only this list'))
    .option('--unread', 'only unread cards')
    .addOption(priorityOption('only this priority'))
    .option('--agent <slug>', "only this agent's", lowerCased)
    .option('--fleet <fleet>', "only this fleet's", lowerCased)
    .option('--type <type>', 'only this type', lowerCased)
    .option('--tag <tag>', 'only those with this tag', lowerCased);
}

export function ownerOption(): Option {
  return new Option(
    '--owner <person>',
    "only this person's; me for your own, and none for what nobody has taken",
  );
}

export function filterOf({ category, priority, agent, fleet, type, tag, unread }: Filter): Filter {
  return { category, priority, agent, fleet, type, tag, unread };
}

export function statusOf(card: Card): 'unread' | 'read' | 'snoozed' | 'archived' {
  const state = stateOf(card);
  if (state !== 'open') return state;
  return card.read_at ? 'read' : 'unread';
}

/** Unlike a list, `watch` is for cards in any state, since it also reports those that leave. */
export function matches(card: Card, filter: Filter): boolean {
  return valueMatcherOf(filter)(card) && (!filter.unread || statusOf(card) === 'unread');
}
