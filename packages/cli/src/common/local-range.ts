import type { TimeRange } from '@agent-center/contracts';

/** Reads --since and --until in this machine's time zone. What is no time is left for the server to explain. */
export async function localRange({ since, until }: TimeRange): Promise<TimeRange> {
  if (!since && !until) return {};
  // The schemas are slow to load, and most commands need none.
  const { boundOf } = await import('@agent-center/contracts');
  const now = new Date();
  return {
    since: since && (boundOf(since, 'since', now, 'local') ?? since),
    until: until && (boundOf(until, 'until', now, 'local') ?? until),
  };
}
