import { Redis } from 'ioredis';
import { Child } from './child.ts';
import { reservePort } from './ports.ts';
import { pathOf } from './programs.ts';
import { removeFolder, scratchFolder } from './scratch.ts';

const DURABLE = [
  '--appendonly',
  'yes',
  '--appendfsync',
  'always',
  '--maxmemory-policy',
  'noeviction',
  '--save',
  '',
];

export async function startRedis(settings: string[] = DURABLE) {
  const folder = scratchFolder();
  const port = await reservePort();
  const url = `redis://127.0.0.1:${port}`;

  async function call(command: string, ...args: (string | number)[]) {
    const redis = new Redis(url, {
      lazyConnect: true,
      retryStrategy: () => null,
      enableReadyCheck: false,
    }).on('error', () => undefined);
    try {
      await redis.connect();
      return await redis.call(command, ...args);
    } finally {
      redis.disconnect();
    }
  }

  const args = ['--bind', '127.0.0.1', '--port', String(port), '--dir', folder, ...settings];
  const child = await new Child(
    pathOf('redis-server'),
    args,
    {},
    async () => (await call('PING')) === 'PONG',
  ).start();
  async function destroy() {
    await child.stop('SIGKILL');
    removeFolder(folder);
  }
  return { url, child, call, destroy };
}

export type RedisServer = Awaited<ReturnType<typeof startRedis>>;
