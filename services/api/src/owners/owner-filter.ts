import { matchName, NO_OWNER, shortNameOf } from '@agent-center/contracts';
import type { Reader } from '../access/identity.ts';
import type { ApiContext } from '../context.ts';
import { isMe, peopleWithAccess, resolvePerson } from '../people/resolve-person.ts';

async function ownerNamed(
  context: ApiContext,
  caller: Reader,
  typed: string,
  field: string,
): Promise<string> {
  if (isMe(typed) || typed === caller.name) return caller.name;
  if (shortNameOf(typed) === typed && typed !== 'admin')
    return (await resolvePerson(context, caller, typed, { field })).name;
  // A name in full need not be anybody's today, since archived cards name people who have left.
  return matchName(typed, await peopleWithAccess(context))[0]?.name ?? typed;
}

/** The filter, with its `owner` as cards record it. `field` is where the request has that. */
export async function withOwnerNamed<Filter extends { owner?: string }>(
  context: ApiContext,
  caller: Reader,
  filter: Filter,
  field = 'owner',
): Promise<Filter> {
  const { owner } = filter;
  if (!owner || owner === NO_OWNER) return filter;
  return { ...filter, owner: await ownerNamed(context, caller, owner, field) };
}
