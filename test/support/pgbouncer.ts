import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { postgresAccount } from '../../packages/server/src/embedded-postgres/programs.ts';
import { Child } from './child.ts';
import { reservePort } from './ports.ts';
import { query } from './postgres.ts';
import { pathOf } from './programs.ts';
import { removeFolder, scratchFolder } from './scratch.ts';

/** In transaction mode, with fewer server connections than its clients hold. */
export async function startPgBouncer(databaseUrl: string, settings: string[] = []) {
  const folder = scratchFolder();
  const url = new URL(databaseUrl);
  const port = await reservePort();
  writeFileSync(join(folder, 'users'), `"${url.username}" "${url.password}"\n`);
  writeFileSync(
    join(folder, 'pgbouncer.ini'),
    `[databases]
* = host=127.0.0.1 port=${url.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = ${folder}/users
pool_mode = transaction
default_pool_size = 8
max_client_conn = 300
${settings.join('\n')}
`,
  );
  // Like Postgres, it refuses to run as root.
  chmodSync(folder, 0o755);
  url.port = String(port);
  const isReady = async () => (await query(url.href, 'SELECT 1')).length === 1;
  const child = await new Child(
    pathOf('pgbouncer'),
    [join(folder, 'pgbouncer.ini')],
    { ...postgresAccount(), cwd: folder },
    isReady,
  ).start();
  async function destroy() {
    await child.stop('SIGKILL');
    removeFolder(folder);
  }
  return { url: url.href, destroy };
}
