import { Client, ProblemError } from '@agent-center/client';
import type { AgentWithToken, SentRunReport } from '@agent-center/contracts';
import { type AgentName, FLEETS, type KeyedPost, REVOKED_AGENT } from './templates.ts';

/** The invented agents and their operator, which call the server as any other client does. */
export class DemoClients {
  readonly operator: Client;
  readonly #agents = new Map<AgentName, AgentWithToken>();

  private constructor(
    private readonly url: string,
    private readonly signal: AbortSignal,
  ) {
    this.operator = new Client({ url });
  }

  static async create(url: string, signal: AbortSignal): Promise<DemoClients> {
    const clients = new DemoClients(url, signal);
    const { operator } = clients;
    for (const [fleet, names] of Object.entries(FLEETS)) {
      for (const name of names) {
        const { body } = await operator.call('POST /api/v1/agents', { body: { name, fleet }, signal });
        clients.#agents.set(name, body);
      }
    }
    await operator.call('DELETE /api/v1/agents/:slug', {
      params: { slug: clients.agent(REVOKED_AGENT).slug },
    });
    return clients;
  }

  withToken(token: string): Client {
    return new Client({ url: this.url, token });
  }

  agent(name: AgentName): AgentWithToken {
    return this.#agents.get(name) as AgentWithToken;
  }

  async post(name: AgentName, body: KeyedPost): Promise<void> {
    await this.#call(name, (client) =>
      client.call('POST /api/v1/notifications', { body, signal: this.signal }),
    );
  }

  async resolve(name: AgentName, { group_key }: KeyedPost): Promise<void> {
    await this.#call(name, (client) =>
      client.call('POST /api/v1/ingest/resolve', { body: { group_key }, signal: this.signal }),
    );
  }

  async report(name: AgentName, body: SentRunReport): Promise<void> {
    await this.#call(name, (client) =>
      client.call('POST /api/v1/ingest/runs', { body, signal: this.signal }),
    );
  }

  async #call(name: AgentName, send: (client: Client) => Promise<unknown>): Promise<void> {
    try {
      await send(this.withToken(this.agent(name).token));
    } catch (error) {
      // The visitor may rotate or revoke a token, and that agent then falls silent. They may also throttle a fleet.
      if (!(error instanceof ProblemError && [401, 429].includes(error.status))) throw error;
    }
  }
}
