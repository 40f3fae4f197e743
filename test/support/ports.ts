import { once } from 'node:events';
import { createServer } from 'node:net';

async function tryListen(port) {
  const server = createServer().unref().listen(port, '127.0.0.1');
  return once(server, 'listening').then(
    () => server,
    () => undefined,
  );
}

/**
 * A port that stays ours even while its server is down for a restart. It lies below the range that the
 * system hands out, and other test processes see it claimed by a listener 10,000 below it.
 */
export async function reservePort(): Promise<number> {
  for (;;) {
    const port = 20_000 + Math.floor(Math.random() * 10_000);
    if (!(await tryListen(port - 10_000))) continue;
    const probe = await tryListen(port);
    if (!probe) continue;
    await once(probe.close(), 'close');
    return port;
  }
}
