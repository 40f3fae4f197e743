import type {
  Agent,
  Caller,
  ChangedAgent,
  FleetDetail,
  Page,
  PersonSummary,
  SignedOut,
} from '@agent-center/contracts';
import { agentPage, type AgentQuery, allAgents } from '../agents.ts';
import type { Input } from '../operations.ts';
import { itemsOf } from '../paging.ts';
import type { RequestOptions } from '../posting.ts';
import { withoutTimeLimit } from './arguments.ts';
import { RunMethods } from './runs.ts';

export type FleetQuery = NonNullable<Input<'GET /api/v1/fleets'>['query']>;
export type FleetChange = Input<'PUT /api/v1/fleets/:name'>['body'];

/** Reads and changes fleets, their agents and their people. */
export abstract class FleetMethods extends RunMethods {
  async me({ signal }: RequestOptions = {}): Promise<Caller> {
    return (await this.callWithRetries('GET /api/v1/me', { signal })).body;
  }

  /** Every fleet that you read, with its limits and its use, fetched a page of `limit` at a time. */
  fleets(
    query: Omit<FleetQuery, 'cursor'> = {},
    { signal }: RequestOptions = {},
  ): AsyncGenerator<FleetDetail, void> {
    return itemsOf(
      async (cursor) =>
        (await this.callWithRetries('GET /api/v1/fleets', { query: { ...query, cursor }, signal })).body,
    );
  }

  async fleet(name: string, { signal }: RequestOptions = {}): Promise<FleetDetail> {
    return (await this.callWithRetries('GET /api/v1/fleets/:name', { params: { name }, signal })).body;
  }

  /** Declares a fleet, or changes it. A field that is left out stays as it is, and null clears it. */
  async setFleet(
    name: string,
    body: FleetChange = {},
    { signal }: RequestOptions = {},
  ): Promise<FleetDetail> {
    return (await this.callWithRetries('PUT /api/v1/fleets/:name', { params: { name }, body, signal })).body;
  }

  /** Deletes an empty fleet. It has no retries, because a second attempt could find the fleet gone. */
  async deleteFleet(name: string, { signal }: RequestOptions = {}): Promise<void> {
    await this.call('DELETE /api/v1/fleets/:name', { params: { name }, signal });
  }

  /** One page of the agents in the fleets that it may read, by fleet and then by slug. */
  agentPage(query: AgentQuery = {}, options: RequestOptions = {}): Promise<Page<Agent>> {
    return agentPage(this, query, options);
  }

  /** Every one of those agents, fetched a page of `limit` at a time. */
  agents(query: Omit<AgentQuery, 'cursor'> = {}, options: RequestOptions = {}): AsyncGenerator<Agent, void> {
    return allAgents(this, query, options);
  }

  /** The agent with this slug or name. `fleet` chooses among the agents that share a name. */
  async agent(
    slugOrName: string,
    { fleet, signal }: RequestOptions & { fleet?: string } = {},
  ): Promise<Agent> {
    const input = { params: { slug: slugOrName }, query: { fleet }, signal };
    return (await this.callWithRetries('GET /api/v1/agents/:slug', input)).body;
  }

  /** Renames an agent, or moves it to another fleet with its cards. Its slug and its token stay. */
  async changeAgent(
    slugOrName: string,
    change: { name?: string; fleet?: string },
    { signal }: RequestOptions = {},
  ): Promise<ChangedAgent> {
    const input = { params: { slug: slugOrName }, body: change, signal };
    return (await this.call('PATCH /api/v1/agents/:slug', input)).body;
  }

  /** The admin, the viewers and everyone who has signed on. It needs an admin's session. */
  async people({ signal }: RequestOptions = {}): Promise<PersonSummary[]> {
    return (await this.callWithRetries('GET /api/v1/people', { signal })).body.items;
  }

  /** Ends a person's sessions, streams and devices, revokes a viewer's token, and releases their asks. */
  async signOutPerson(name: string, { signal }: RequestOptions = {}): Promise<SignedOut> {
    const input = { params: { name }, signal: withoutTimeLimit(signal) };
    return (await this.call('POST /api/v1/people/:name/sign-out', input)).body;
  }
}
