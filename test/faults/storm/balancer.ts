import { setTimeout as sleep } from 'node:timers/promises';
// `fetch` would spend about as much CPU time on a request as the server does.
import { directFetch } from '../../../packages/cli/src/profiles/direct-fetch.ts';

const PROBE_MS = 250;

/** Sends each request to the next replica whose readiness probe last passed, as a Kubernetes Service does. */
export class Balancer {
  readonly #ready: Set<string>;
  #requests = 0;
  /** Requests that got no answer, or a 5xx. */
  readonly failures: string[] = [];

  constructor(
    private readonly urls: string[],
    signal: AbortSignal,
  ) {
    this.#ready = new Set(urls);
    for (const url of urls) void this.#probe(url, signal);
  }

  next(): string {
    const candidates = this.#ready.size > 0 ? [...this.#ready] : this.urls;
    return candidates[this.#requests++ % candidates.length];
  }

  /** The status is 0 when no answer came. */
  async send(
    method: string,
    path: string,
    headers: Record<string, string>,
    body?: object,
  ): Promise<{ status: number; body?: any }> {
    const url = `${this.next()}/api/v1${path}`;
    try {
      const response = await directFetch(url, {
        method,
        headers: Object.entries({ 'content-type': 'application/json', ...headers }),
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(30_000),
      });
      const reply = { status: response.status, body: await response.json() };
      if (reply.status >= 500) this.failures.push(`${url}: ${reply.status} ${JSON.stringify(reply.body)}`);
      return reply;
    } catch (error) {
      this.failures.push(`${url}: ${error.cause ?? error}`);
      return { status: 0 };
    }
  }

  async #probe(url: string, signal: AbortSignal): Promise<void> {
    for (; !signal.aborted; await sleep(PROBE_MS)) {
      const ready = await directFetch(`${url}/readyz`, { headers: [] }).then(
        async (reply) => Boolean(await reply.text()) && reply.ok,
        () => false,
      );
      if (ready) this.#ready.add(url);
      else this.#ready.delete(url);
    }
  }
}
