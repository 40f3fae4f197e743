import { spawnSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { reservePort } from '../support/ports.ts';
import { startPostgres } from '../support/postgres.ts';
import { lacks } from '../support/programs.ts';
import { BIN, Server } from '../support/server.ts';
import { run } from './run.ts';

/** As OpenShift runs a pod: with an id that has no account and no home, in the group 0. */
const ASSIGNED = { uid: 1_000_650_000, gid: 0, cwd: '/', env: { PATH: process.env.PATH } };

// Only root can become that user, who must then be able to read Node and the checkout.
const canAssign =
  process.getuid?.() === 0 && spawnSync(process.execPath, ['--check', BIN], ASSIGNED).status === 0;

test.skipIf(!canAssign || lacks('postgres'))(
  'the server and the command run as a user with no account',
  async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.destroy);
    const server = new Server(await reservePort(), {});
    server.options = { ...ASSIGNED, env: { ...ASSIGNED.env, DATABASE_URL: postgres.url } };
    await server.start();
    onTestFinished(() => void server.stop('SIGKILL'));

    const added = await run(process.execPath, [BIN, 'agent', 'add', 'First', '--url', server.url], ASSIGNED);

    expect(added).toMatch(/an_[\w-]{20}/);
  },
);
