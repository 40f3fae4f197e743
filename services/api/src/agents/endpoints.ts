import { routes } from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import { addAgent, listAgents, revokeAgent, rotateAgent, rotateSigningSecret } from '@agent-center/store';
import type { ApiContext } from '../context.ts';
import { slugOf } from './slug.ts';

export function noSuchAgent(): Problem {
  return new Problem('not-found', 'There is no agent with that slug. `agent-center agent list` shows them.');
}

export function agentEndpoints({ on, db, wakeups }: ApiContext): Endpoint[] {
  // An agent's name works wherever its slug does.
  return [
    on(routes.listAgents, async ({ caller }) => ({ status: 200, body: await listAgents(db, caller.grant) })),

    on(routes.addAgent, async ({ body: { name, fleet, listen = [], emit = [], instruct = [] } }) => {
      const slug = slugOf(name);
      const agent = await addAgent(db, { name, slug, fleet, grants: { listen, emit, instruct } }, new Date());
      if (!agent)
        throw new Problem(
          'conflict',
          `The agent "${slug}" exists. Choose another name, or rotate its token to get a new one.`,
        );
      return { status: 201, body: agent };
    }),

    on(routes.rotateAgent, async ({ params }) => {
      const agent = await rotateAgent(db, slugOf(params.slug));
      if (!agent) throw noSuchAgent();
      wakeups.publish('credentials', null);
      return { status: 200, body: agent };
    }),

    on(routes.rotateSigningSecret, async ({ params }) => {
      const slug = slugOf(params.slug);
      const rotated = await rotateSigningSecret(db, slug);
      if (!rotated) throw noSuchAgent();
      if (!rotated.secret)
        throw new Problem('conflict', `The agent "${slug}" is revoked. Rotate its token to revive it first.`);
      wakeups.publish('credentials', null);
      const path = routes.githubWebhook.path.replace(':slug', slug);
      return { status: 200, body: { slug, secret: rotated.secret, path } };
    }),

    on(routes.revokeAgent, async ({ params }) => {
      if (!(await revokeAgent(db, slugOf(params.slug), new Date()))) throw noSuchAgent();
      wakeups.publish('credentials', null);
      return { status: 204 };
    }),
  ];
}
