import { covers, type GrantedAgent, type Grants, isWildcard } from '@agent-center/contracts';
import { Problem } from '@agent-center/runtime';
import type { ChannelScope } from '@agent-center/store/awareness';
import type { Reader } from '../access/identity.ts';

/** The caller of an awareness route: an agent, or a person who reads every fleet. */
export interface Listener {
  /** The owner under which this caller's readers are stored. */
  owner: string;
  /** The name that a task records in `changed_by`. */
  name: string;
  agentId?: string;
  agentSlug?: string;
  grants: Record<keyof Grants, 'all' | readonly string[]>;
}

export function agentListener({ id, slug, grants }: GrantedAgent): Listener {
  return { owner: id, name: `agent:${slug}`, agentId: id, agentSlug: slug, grants };
}

export function personListener({ id: owner, name, isAdmin }: Reader): Listener {
  const writePatterns = isAdmin ? 'all' : [];
  return { owner, name, grants: { listen: 'all', emit: writePatterns, instruct: writePatterns } };
}

/** The error is the same whether or not the channel exists, so that it reveals no channel names. */
export function requireGrant({ grants, agentId }: Listener, grant: keyof Grants, channel: string): void {
  const patterns = grants[grant];
  if (patterns === 'all' || covers(patterns, channel)) return;
  const advice = agentId
    ? `Your ${grant} grants are: ${patterns.join(', ') || 'none'}. An admin adds one with \`agent-center agent grant\`.`
    : 'Sign in as the admin.';
  throw new Problem('forbidden', `You have no ${grant} grant for ${channel}. ${advice}`);
}

/** A pattern matches only the channels that are granted. Naming one that is not granted is an error. */
export function channelScopeOf(listener: Listener, asked: readonly string[] = []): ChannelScope {
  for (const name of asked) if (!isWildcard(name)) requireGrant(listener, 'listen', name);
  return { granted: listener.grants.listen, asked };
}

export function noSuchSignal(): Problem {
  return new Problem(
    'not-found',
    'No signal that you may see has that id. It may have been pruned. Ids look like evt_91 or task_7.',
  );
}
