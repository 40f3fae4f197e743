import { setTimeout as sleep } from 'node:timers/promises';

/** Retries until `attempt` stops throwing. The limit only ends a failing test: it measures nothing. */
export async function eventually<Value>(
  attempt: () => Value | Promise<Value>,
  limitMs = 30_000,
): Promise<Value> {
  for (const deadline = Date.now() + limitMs; ; await sleep(25)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
