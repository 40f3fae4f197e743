import { test as base } from 'vitest';
import type { Admin, Agent } from './actors.ts';
import { unique } from './scratch.ts';
import type { Env } from './server.ts';

interface Fixtures {
  fleet: string;
  agent: Agent;
  inbox: Awaited<ReturnType<Admin['addViewer']>>;
  /** Gives a command both of their tokens. */
  env: Env;
}

/** As in a scenario, each test has its own fleet, but on the file's own server. */
export const teamOn = (own: { admin: Admin; server: { url: string } }) =>
  base.extend<Fixtures>({
    fleet: ({}, use) => use(unique('fleet')),
    agent: async ({ fleet }, use) => use(await own.admin.addAgent({ fleet })),
    inbox: async ({ fleet }, use) => use(await own.admin.addViewer({ fleets: [fleet] })),
    env: ({ agent, inbox }, use) =>
      use({
        AGENT_CENTER_URL: own.server.url,
        AGENT_CENTER_TOKEN: agent.record.token,
        AGENT_CENTER_VIEWER_TOKEN: inbox.record.token,
      }),
  });
