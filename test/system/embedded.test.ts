import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PostgresFolder } from '../../packages/server/src/embedded-postgres/postgres-folder.ts';
import { Admin, Caller } from '../support/actors.ts';
import { reservePort } from '../support/ports.ts';
import { query } from '../support/postgres.ts';
import { ownServer, restart } from '../support/own-server.ts';
import { removeFolder, scratchFolder } from '../support/scratch.ts';
import { runCommand } from '../support/server.ts';

const own = ownServer({}, { firstStart: true });

test('a second server on the same home is refused, and the first goes on', async () => {
  const { code, stderr } = await runCommand(['serve', '--port', '0'], { AGENT_CENTER_HOME: own.home });

  expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: .*AGENT_CENTER_HOME.*\n$/)]);
  await (await own.admin.addAgent()).posts().expect(201);
});

test('a copy of a home in use gets a Postgres of its own, whatever its owner and modes', async () => {
  const copy = scratchFolder();
  onTestFinished(() => removeFolder(copy));
  const pidFile = (home: string) => join(home, 'postgres/data/postmaster.pid');
  const original = readFileSync(pidFile(own.home), 'utf8');
  await query(own.site.databaseUrl, 'CHECKPOINT');
  execFileSync('cp', ['-r', `${own.home}/.`, copy]);
  execFileSync('chmod', ['-R', 'go+rX', copy]);

  const { code, stderr } = await runCommand(['migrate'], { AGENT_CENTER_HOME: copy });

  expect([code, stderr]).toEqual([0, '']);
  expect(readFileSync(join(copy, 'postgres/log'), 'utf8')).toMatch(/automatic recovery[^]*is shut down/);
  expect([existsSync(pidFile(copy)), readFileSync(pidFile(own.home), 'utf8')]).toEqual([false, original]);
  await (await own.admin.addAgent()).posts().expect(201);

  // Some ways to copy leave out empty folders.
  rmdirSync(join(copy, 'postgres/data/pg_notify'));
  const folder = await PostgresFolder.open(join(copy, 'postgres'));
  await expect(folder.start(await reservePort())).rejects.toThrow(/"pg_notify": No such file.*log says more/);
});

test("Ctrl-C stops Postgres too, and a restart keeps everything, another tool's file included", async () => {
  const { admin, server, home } = own;
  writeFileSync(join(home, 'notifications.db'), 'not ours');
  const agent = await admin.addAgent();
  const { body: card } = await agent.posts().set('idempotency-key', 'k');
  await admin.triages(card, 'read');
  const stream = await admin.stream();
  const before = [await admin.cards(), await admin.facets()];

  expect(await server.stop('SIGINT')).toBe(0);
  expect(existsSync(join(home, 'postgres/data/postmaster.pid'))).toBe(false);
  await server.start();

  expect([await admin.cards(), await admin.facets()]).toEqual(before);
  await agent.posts().set('idempotency-key', 'k').expect('idempotent-replayed', 'true');
  await agent.reports();
  const resumed = await admin.stream(stream.lastId);
  await expect.poll(() => resumed.of('notification')).toMatchObject([{ id: card.id, occurrences: 2 }]);
  expect(readFileSync(join(home, 'notifications.db'), 'utf8')).toBe('not ours');
});

test('a new password voids every session, and no token', async () => {
  const viewer = await own.admin.addViewer();

  await restart(own.server, { ADMIN_PASSWORD: 'a new one\n' });

  await own.admin.get('/me').expect(401);
  await viewer.get('/me').expect(200);
  await Admin.signIn({ ...own.site, password: 'a new one' });
});

test('with no trusted proxy, a client cannot dodge the sign-in limit by naming another', async () => {
  const guess = (host) =>
    new Caller(own.site).post('/session', { password: 'guess' }).set('x-forwarded-for', `203.0.113.${host}`);
  for (let host = 1; host <= 5; host++) await guess(host).expect(401);
  await guess(6).expect(429);
});
