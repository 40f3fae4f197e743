import { type Agent, pagingFields, routes } from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import {
  addAgent,
  audited,
  listAgents,
  pauseDeadlines,
  resumeDeadlines,
  revokeAgent,
  rotateAgent,
  rotateSigningSecret,
  setStandingDeadline,
} from '@agent-center/store';
import { z } from 'zod';
import type { Reader } from '../access/identity.ts';
import type { ApiContext } from '../context.ts';
import { NameCursor, readCursor, toPage } from '../paging.ts';
import { slugOf } from './slug.ts';

const AgentCursor = z.strictObject({ fleet: NameCursor, slug: NameCursor });

export function noSuchAgent(): Problem {
  return new Problem('not-found', 'There is no agent with that slug. `agent-center agent list` shows them.');
}

export function agentEndpoints({ on, db, wakeups }: ApiContext): Endpoint[] {
  async function setDeadline(
    caller: Reader,
    slug: string,
    seconds: number | null,
  ): Promise<{ status: 200; body: Agent }> {
    const agent = await setStandingDeadline(db, slugOf(slug), seconds, caller.name);
    if (!agent) throw noSuchAgent();
    return { status: 200, body: agent };
  }

  // Each `:slug` goes through `slugOf`, so a caller may give the agent's name instead.
  return [
    on(routes.listAgents, async ({ caller, query }) => {
      if (query.limit === undefined && query.cursor === undefined)
        return { status: 200, body: await listAgents(db, caller.grant) };
      const limit = pagingFields.limit.parse(query.limit);
      const found = await listAgents(db, caller.grant, limit + 1, readCursor(AgentCursor, query.cursor));
      return { status: 200, body: toPage(found, limit, ({ fleet, slug }) => ({ fleet, slug })) };
    }),

    on(routes.addAgent, async ({ caller, body }) => {
      const { name, fleet, expect_again_in, listen = [], emit = [], instruct = [] } = body;
      const slug = slugOf(name);
      const detail = { name, fleet, expect_again_in, grants: { listen, emit, instruct } };
      const agent = await audited(
        db,
        (tx) => addAgent(tx, { slug, ...detail }, new Date()),
        () => ({ by: caller.name, action: 'agent.add', target: slug, detail }),
      );
      if (!agent)
        throw new Problem(
          'conflict',
          `The agent "${slug}" exists. Choose another name, or rotate its token to get a new one.`,
        );
      return { status: 201, body: agent };
    }),

    on(routes.rotateAgent, async ({ caller, params }) => {
      const agent = await audited(
        db,
        (tx) => rotateAgent(tx, slugOf(params.slug)),
        ({ slug }) => ({ by: caller.name, action: 'agent.rotate', target: slug }),
      );
      if (!agent) throw noSuchAgent();
      wakeups.publish('credentials', null);
      await resumeDeadlines(db, agent.slug);
      return { status: 200, body: agent };
    }),

    on(routes.rotateSigningSecret, async ({ caller, params }) => {
      const slug = slugOf(params.slug);
      const rotated = await audited(
        db,
        (tx) => rotateSigningSecret(tx, slug),
        ({ secret }) => (secret ? { by: caller.name, action: 'agent.secret', target: slug } : undefined),
      );
      if (!rotated) throw noSuchAgent();
      if (!rotated.secret)
        throw new Problem('conflict', `The agent "${slug}" is revoked. Rotate its token to revive it first.`);
      wakeups.publish('credentials', null);
      const path = routes.githubWebhook.path.replace(':slug', slug);
      return { status: 200, body: { slug, secret: rotated.secret, path } };
    }),

    on(routes.setDeadline, ({ caller, params, body }) =>
      setDeadline(caller, params.slug, body.expect_again_in),
    ),

    on(routes.endDeadline, ({ caller, params }) => setDeadline(caller, params.slug, null)),

    on(routes.revokeAgent, async ({ caller, params }) => {
      const slug = slugOf(params.slug);
      const isRevoked = await audited(
        db,
        (tx) => revokeAgent(tx, slug, new Date()),
        () => ({ by: caller.name, action: 'agent.revoke', target: slug }),
      );
      if (!isRevoked) throw noSuchAgent();
      wakeups.publish('credentials', null);
      await pauseDeadlines(db, slug, caller.name);
      return { status: 204 };
    }),
  ];
}
