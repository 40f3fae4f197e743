import { once } from 'node:events';
import { chownSync, copyFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { createLog, readSettings } from '@agent-center/runtime';
import { redisRoute, redisTransport } from '@agent-center/runtime/queue';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { locateFeed } from '../../packages/server/src/database/locate.ts';
import { asUserError, isFinal } from '../../packages/server/src/database/refusals.ts';
import { Admin } from '../support/actors.ts';
import { type Certificate, makeCertificate } from '../support/certificates.ts';
import { Child } from '../support/child.ts';
import { startEmbedded } from '../support/deployments.ts';
import { eventually } from '../support/eventually.ts';
import { reservePort } from '../support/ports.ts';
import { query, startPostgres } from '../support/postgres.ts';
import { lacks, pathOf } from '../support/programs.ts';
import { removeFolder, scratchFolder, unique } from '../support/scratch.ts';
import { runCommand } from '../support/server.ts';

const [REDIS_PASSWORD, REDIS_SENTINEL_PASSWORD] = ['p@ss/w#rd%41', 'another'];

describe.skipIf(lacks('postgres', 'redis-server', 'openssl'))('stores of a production kind', () => {
  let folder: string, authority: Certificate, tls: Certificate, postgres;

  beforeAll(async () => {
    folder = scratchFolder();
    authority = await makeCertificate(folder);
    tls = await makeCertificate(folder, authority);
    postgres = await startPostgres();
    const data = join(postgres.folder.path, 'data');
    for (const [from, name] of [
      [tls.cert, 'server.crt'],
      [tls.key, 'server.key'],
    ]) {
      copyFileSync(from, join(data, name));
      chownSync(join(data, name), statSync(data).uid, statSync(data).gid);
    }
    await query(postgres.url, 'ALTER SYSTEM SET ssl = on');
    await query(postgres.url, 'SELECT pg_reload_conf()');
    await eventually(async () => expect(await query(postgres.url, 'SHOW ssl')).toEqual([{ ssl: 'on' }]));
  });
  afterAll(async () => {
    await postgres?.destroy();
    removeFolder(folder);
  });

  /** A Redis or a sentinel that speaks only TLS. It is ready once it has logged `ready`. */
  async function startRedisWith(lines: string[], ready: string, flags: string[] = []) {
    const [port, config] = [await reservePort(), join(folder, unique('redis'))];
    const common = [
      ...['bind 127.0.0.1', 'port 0', `tls-port ${port}`, 'tls-replication yes', 'tls-auth-clients no'],
      ...[`tls-cert-file ${tls.cert}`, `tls-key-file ${tls.key}`, `tls-ca-cert-file ${authority.cert}`],
    ];
    writeFileSync(config, [...common, `dir ${folder}`, ...lines].join('\n'));
    const child = new Child(pathOf('redis-server'), [config, ...flags], {}, async () =>
      child.output.includes(ready),
    );
    onTestFinished(() => void child.stop('SIGKILL'));
    return { port, child: await child.start() };
  }

  test('both over TLS, with passwords apart, and on through a failover of Redis', async () => {
    const store = [
      `requirepass "${REDIS_PASSWORD}"`,
      `masterauth "${REDIS_PASSWORD}"`,
      'repl-diskless-sync-delay 0',
    ];
    const master = await startRedisWith(store, 'Ready to accept');
    await startRedisWith([...store, `replicaof 127.0.0.1 ${master.port}`], 'Finished with success');
    const watching = [
      `requirepass ${REDIS_SENTINEL_PASSWORD}`,
      `sentinel monitor feed 127.0.0.1 ${master.port} 1`,
      `sentinel auth-pass feed "${REDIS_PASSWORD}"`,
      'sentinel down-after-milliseconds feed 2000',
      'sentinel failover-timeout feed 3000',
    ];
    const sentinel = await startRedisWith(watching, '+slave', ['--sentinel']);
    const address = new URL(postgres.url);
    const DATABASE_PASSWORD = decodeURIComponent(address.password);
    address.password = '';
    const { site, destroy } = await startEmbedded({
      ...{ DATABASE_URL: address.href, DATABASE_PASSWORD, DATABASE_CA_FILE: authority.cert },
      ...{ REDIS_URL: 'rediss://feed', REDIS_PASSWORD, REDIS_CA_FILE: authority.cert },
      ...{
        REDIS_SENTINELS: `127.0.0.1:${await reservePort()}, 127.0.0.1:${sentinel.port}`,
        REDIS_SENTINEL_PASSWORD,
      },
    });
    onTestFinished(destroy);
    const admin = await Admin.signIn(site);
    const agent = await admin.addAgent();
    const post = (key) =>
      expect
        .poll(async () => (await agent.posts().set('idempotency-key', key)).status, { timeout: 90_000 })
        .toBeLessThan(202);

    await post('before');
    await master.child.stop('SIGKILL');
    await post('after');

    expect(await admin.cards()).toMatchObject([{ occurrences: 2 }]);
    const plain = 'SELECT pid FROM pg_stat_ssl WHERE NOT ssl AND pid <> pg_backend_pid()';
    expect(await query(postgres.url, plain)).toEqual([]);
  });

  describe('sslmode', () => {
    /** The certificate is for 127.0.0.1, so `localhost` is the same server under another name. */
    async function connect(host: string, parameters: string, env = {}) {
      const given = `${postgres.url.replace('127.0.0.1', host)}?${parameters.replace('CA', authority.cert)}`;
      const { DATABASE_URL } = readSettings({ DATABASE_URL: given, ...env });
      try {
        const { url, warnings } = await locateFeed(DATABASE_URL, { creates: true });
        const [{ ssl }] = await query(url, 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()');
        return [ssl ? 'encrypted' : 'plain', ...warnings].join(': ');
      } catch (error) {
        expect(isFinal(error)).toBe(true);
        return asUserError(error).message;
      }
    }

    test.for<[string, string, RegExp]>([
      ['127.0.0.1', 'sslmode=disable', /^plain$/],
      ['127.0.0.1', 'sslmode=no-verify', /^encrypted$/],
      ['127.0.0.1', 'sslmode=prefer', /cannot be used: .*certificate.*DATABASE_CA_FILE/],
      ['127.0.0.1', 'sslmode=allow', /cannot be used: .*certificate.*DATABASE_CA_FILE/],
      ['127.0.0.1', 'sslmode=require', /cannot be used: .*certificate.*DATABASE_CA_FILE.*sslmode=no-verify/],
      ['127.0.0.1', 'sslmode=require&uselibpqcompat=true', /^encrypted$/],
      ['127.0.0.1', 'sslmode=require&sslrootcert=CA', /^encrypted$/],
      ['127.0.0.1', 'sslmode=verify-ca', /cannot be used: .*DATABASE_CA_FILE/],
      ['127.0.0.1', 'sslmode=verify-ca&sslrootcert=CA', /^encrypted$/],
      ['127.0.0.1', 'sslrootcert=system', /cannot be used: .*DATABASE_CA_FILE/],
      ['127.0.0.1', 'sslrootcert=CA.missing', /cannot be used: ENOENT.*Correct the file/],
      ['localhost', 'sslmode=verify-ca&sslrootcert=CA', /^encrypted: .* is for another name/],
      ['localhost', 'sslmode=require&sslrootcert=CA', /cannot be used: Hostname.*sslmode=verify-ca/],
      ['localhost', 'sslmode=verify-full&sslrootcert=CA', /cannot be used: Hostname.*sslmode=verify-ca/],
    ])('to %s with %s', async ([host, parameters, outcome]) => {
      expect(await connect(host, parameters)).toMatch(outcome);
    });

    test('a Postgres that takes only TLS is refused without it, with the cure', async () => {
      const rules = join(postgres.folder.path, 'data/pg_hba.conf');
      writeFileSync(rules, `hostnossl all strict all reject\n${readFileSync(rules, 'utf8')}`);
      await query(postgres.url, 'SELECT pg_reload_conf()');
      await expect.poll(() => connect('127.0.0.1', 'user=strict')).toMatch(/Add sslmode=verify-full/);
    });

    test('DATABASE_CA_FILE checks the name in every mode but verify-ca, which still checks the authority', async () => {
      const env = { DATABASE_CA_FILE: authority.cert };
      for (const mode of ['disable', 'prefer', 'require', 'no-verify'])
        expect(await connect('localhost', `sslmode=${mode}`, env)).toMatch(/cannot be used: Hostname/);
      expect(await connect('localhost', 'sslmode=verify-ca', env)).toMatch(/^encrypted: /);

      const stranger = { DATABASE_CA_FILE: (await makeCertificate(folder)).cert };
      expect(await connect('localhost', 'sslmode=verify-ca', stranger)).toMatch(
        /cannot be used: .*authority/,
      );
    });
  });

  test('Redis is sent its name, and a certificate that does not fit is refused', async () => {
    const names: string[] = [];
    const router = createServer({
      ...{ cert: readFileSync(tls.cert), key: readFileSync(tls.key) },
      SNICallback: (name, done) => done(null, void names.push(name)),
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void router.close());
    await once(router, 'listening');
    function connect(host: string, env = {}) {
      const url = `rediss://${host}:${(router.address() as AddressInfo).port}`;
      return redisTransport(url, createLog('silent', 'test'), redisRoute(url, readSettings(env)));
    }

    await expect(connect('127.0.0.1')).rejects.toThrow(/certificate.*Set REDIS_CA_FILE/);
    expect(names).toEqual([]);
    await expect(connect('localhost', { REDIS_CA_FILE: authority.cert })).rejects.toThrow(
      /name that the cert/,
    );
    expect(new Set(names)).toEqual(new Set(['localhost']));
  });

  test('a Postgres that another authority vouches for is refused', async () => {
    const stranger = await makeCertificate(folder);
    const { code, stderr } = await runCommand(['migrate'], {
      DATABASE_URL: postgres.url,
      DATABASE_CA_FILE: stranger.cert,
    });
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/certificate/) });
  });
});
