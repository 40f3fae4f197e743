import { batcher } from '@agent-center/runtime';
import type { Redis } from 'ioredis';

const WINDOW_MS = 60_000;

/** An agent's minute, which starts with its first post. */
export interface Window {
  used: number;
  /** On the `performance.now()` clock. */
  endsAt: number;
}

/** Adds to an agent's count, and returns its window as it then stands. */
export type CountInWindow = (agentId: string, posts: number) => Window | Promise<Window>;

function localWindows(): CountInWindow {
  const windows = new Map<string, Window>();
  return (agentId, posts) => {
    const now = performance.now();
    const open = windows.get(agentId);
    const window =
      open && open.endsAt > now
        ? { ...open, used: open.used + posts }
        : { used: posts, endsAt: now + WINDOW_MS };
    windows.set(agentId, window);
    return window;
  };
}

const COUNT_SCRIPT = `
  local windows = {}
  for index, key in ipairs(KEYS) do
    local used = redis.call('INCRBY', key, ARGV[index])
    local left = redis.call('PTTL', key)
    if left < 0 then
      left = ${WINDOW_MS}
      redis.call('PEXPIRE', key, left)
    end
    windows[index] = { used, left }
  end
  return windows`;

/** Shared by every replica. The counts that are asked for together make one call. */
function redisWindows(redis: Redis, name: string): CountInWindow {
  const count = batcher(async (requests: { agentId: string; posts: number }[]): Promise<Window[]> => {
    const keys = requests.map(({ agentId }) => `agent-center:${name}:${agentId}`);
    const counted = (await redis.eval(
      COUNT_SCRIPT,
      keys.length,
      ...keys,
      ...requests.map(({ posts }) => posts),
    )) as [number, number][];
    return counted.map(([used, leftMs]) => ({ used, endsAt: performance.now() + leftMs }));
  });
  return (agentId, posts) => count({ agentId, posts });
}

/** Each name is a budget of its own. Without Redis there is only one process to count in. */
export function windowsOn(redis: Redis | undefined, name: string): CountInWindow {
  return redis ? redisWindows(redis, name) : localWindows();
}
