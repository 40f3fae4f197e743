import type { Redis } from 'ioredis';
import type { Log } from '../process/log.ts';

const DURABLE = { appendonly: 'yes', appendfsync: 'always', 'maxmemory-policy': 'noeviction' };

/** Hosted Redis often withholds CONFIG, or answers it with nothing. INFO then still shows two of the settings. */
async function readDurability(redis: Redis): Promise<Record<string, string | undefined>> {
  const info = await redis.info().catch(() => '');
  const field = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1];
  const shown: Record<string, string | undefined> = {
    appendonly: { 0: 'no', 1: 'yes' }[field('aof_enabled') ?? ''],
    'maxmemory-policy': field('maxmemory_policy'),
  };
  for (const name of Object.keys(DURABLE))
    shown[name] ??= (await redis.config('GET', name).catch(() => []))[1];
  return shown;
}

export async function warnIfLossy(redis: Redis, log: Log): Promise<void> {
  const shown = await readDurability(redis);
  const lossy: string[] = [];
  const hidden: string[] = [];
  for (const [name, wanted] of Object.entries(DURABLE)) {
    if (shown[name] === undefined) hidden.push(`${name} ${wanted}`);
    else if (shown[name] !== wanted) lossy.push(`${name} ${wanted} (it is ${shown[name]})`);
  }
  if (lossy.length > 0) log.warn(`Redis can lose posts that were answered 202. Set ${lossy.join(', ')}.`);
  if (hidden.length > 0)
    log.info(`Redis does not show all its settings. Check that it has ${hidden.join(', ')}.`);
}
