import { type Card, type Client, type FeedQuery, ProblemError } from '@agent-center/client';
import { stateOf } from '@agent-center/contracts/card-state';
import { ME, NO_OWNER, valueMatcherOf } from '@agent-center/contracts/feed-query';
import { matchName } from '@agent-center/contracts/match-name';
import { type Command, Option } from 'commander';
import { categoryOption, lowerCased, priorityOption } from '../common/arguments.ts';

/** The filters that `feed` has the server apply, and that `watch` applies to each change. */
export type Filter = Pick<
  FeedQuery,
  'category' | 'priority' | 'agent' | 'fleet' | 'type' | 'tag' | 'unread' | 'owner'
>;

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
    .option('--agent <agent>', "only this agent's, by its slug or name", lowerCased)
    .option('--fleet <fleet>', "only this fleet's", lowerCased)
    .option('--type <type>', 'only this type', lowerCased)
    .option('--tag <tag>', 'only those with this tag', lowerCased)
    .addOption(ownerOption());
}

export function stateOption(): Option {
  return new Option(
    '--state <states>',
    'all, or some of open, snoozed and archived, joined by commas',
  ).conflicts(['open', 'snoozed', 'archived']);
}

export function ownerOption(): Option {
  return new Option(
    '--owner <person>',
    "only this person's; me for your own, and none for what nobody has taken",
  );
}

export function filterOf({ category, priority, agent, fleet, type, tag, unread, owner }: Filter): Filter {
  return { category, priority, agent, fleet, type, tag, unread, owner };
}

export function statusOf(card: Card): 'unread' | 'read' | 'snoozed' | 'archived' {
  const state = stateOf(card);
  if (state !== 'open') return state;
  return card.read_at ? 'read' : 'unread';
}

async function ownerMatcherOf(client: Client, typed: string): Promise<(card: Card) => boolean> {
  // The stream takes no filter, so a list has the server refuse a name that is nobody's, or several people's.
  await client.cards({ owner: typed, limit: 1 }).next();
  const word = typed.trim().toLowerCase();
  if (word === NO_OWNER) return ({ category, owner }) => category === 'attention' && !owner;
  const name = [ME, `@${ME}`].includes(word) ? (await client.me()).name : typed;
  return ({ owner }) => !!owner && matchName(name, [{ name: owner }]).length > 0;
}

/** The stream takes no filter, so a name is looked up first. One that nobody has may be the slug of an agent to come. */
async function slugOf(client: Client, typed: string, fleet: string | undefined): Promise<string> {
  try {
    return (await client.agent(typed, { fleet })).slug;
  } catch (error) {
    // An older server has no such route, and may refuse its method.
    if (error instanceof ProblemError && [404, 405].includes(error.status)) return typed;
    throw error;
  }
}

/** Unlike a list, `watch` is for cards in any state, since it also reports those that leave. */
export async function matcherOf(client: Client, filter: Filter): Promise<(card: Card) => boolean> {
  const agent = filter.agent && (await slugOf(client, filter.agent, filter.fleet));
  const hasValues = valueMatcherOf({ ...filter, agent });
  const hasOwner = filter.owner ? await ownerMatcherOf(client, filter.owner) : () => true;
  return (card) => hasValues(card) && hasOwner(card) && (!filter.unread || statusOf(card) === 'unread');
}
