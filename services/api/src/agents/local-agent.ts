import { type AgentWithToken, FEED_PREFIX, routes } from '@agent-center/contracts';
import { batcher, type Endpoint, isOpen, Problem } from '@agent-center/runtime';
import { findAgentByToken, findOrRegisterAgent, rotateAgent } from '@agent-center/store';
import type { ApiContext } from '../context.ts';

const LOCAL_AGENT = {
  binding: 'local',
  name: 'This machine',
  fleet: 'default',
  grants: { listen: ['*', `${FEED_PREFIX}default`], emit: ['*'], instruct: ['*'] },
};

/**
 * Whoever can reach an open server is its admin, so a token would protect nothing there. All its clients
 * share one agent, and ask for its token each time. Only this process knows the token.
 */
export function localAgentEndpoint({ on, db, wakeups, settings }: ApiContext, isEmbedded: boolean): Endpoint {
  let known: AgentWithToken | undefined;

  async function enrol(): Promise<AgentWithToken | undefined> {
    if (known && (await findAgentByToken(db, known.token))) return known;
    const agent = await findOrRegisterAgent(db, LOCAL_AGENT, new Date());
    if (!agent) return undefined;
    known = await rotateAgent(db, agent.slug);
    wakeups.publish('credentials', null);
    return known;
  }

  // One at a time, or two first callers would void each other's token.
  const shared = batcher(async (callers: null[]) => {
    const agent = await enrol();
    return callers.map(() => agent);
  });

  return on(routes.getLocalAgent, async () => {
    if (!isEmbedded || !isOpen(settings))
      throw new Problem(
        'forbidden',
        'Only an open embedded server has a local agent. Make one with `agent-center agent add NAME`, and use its token.',
      );
    const agent = await shared(null);
    if (!agent)
      throw new Problem(
        'forbidden',
        'The local agent is revoked. Revive it with `agent-center agent rotate this-machine`.',
      );
    return { status: 200, body: agent };
  });
}
