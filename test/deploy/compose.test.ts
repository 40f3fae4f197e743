import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import supertest from 'supertest';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Admin, POST } from '../support/actors.ts';
import { Child } from '../support/child.ts';
import { eventually } from '../support/eventually.ts';
import { reservePort } from '../support/ports.ts';
import { lacks, pathOf } from '../support/programs.ts';
import { removeFolder, scratchFolder, unique } from '../support/scratch.ts';
import { cleanEnv, ROOT } from '../support/server.ts';
import { type Container, Engine } from './containers.ts';
import { Network } from './network.ts';
import { OWNERS } from './owners.ts';
import { run } from './run.ts';

const PASSWORD = 'a $ecret #1';
const EXAMPLE = readFileSync(join(ROOT, '.env.example'), 'utf8');
const FILLED_IN = `${EXAMPLE.replace(/_PASSWORD=$/gm, () => `_PASSWORD='${PASSWORD}'`)}RETENTION_DAYS=7\n`;

/** The services, as Compose resolves them beside this .env. */
async function configWith(dotenv: string) {
  const cwd = scratchFolder();
  copyFileSync(join(ROOT, 'docker-compose.yml'), join(cwd, 'docker-compose.yml'));
  writeFileSync(join(cwd, '.env'), dotenv);
  const json = await run(pathOf('docker-compose'), ['config', '--format', 'json'], {
    cwd,
    env: cleanEnv({}),
  }).finally(() => removeFolder(cwd));
  return JSON.parse(json.replaceAll('$$', '$')).services;
}

describe.skipIf(lacks('docker-compose'))('the Compose file', () => {
  test('asks for the passwords', async () => {
    await expect(configWith(EXAMPLE)).rejects.toThrow(/_PASSWORD.*Set it in \.env/);
  });

  test('publishes only Caddy, and keeps each password from those that do not need it', async () => {
    const services = await configWith(FILLED_IN);
    const those = (has) => Object.keys(services).filter((name) => has(services[name]));

    expect(those(({ ports }) => ports)).toEqual(['caddy']);
    expect(those(({ environment }) => environment.ADMIN_PASSWORD)).toEqual(['api']);
    expect(those(({ environment }) => environment.DATABASE_PASSWORD)).toEqual(['api', 'ingest', 'worker']);
    expect(those(({ environment }) => environment.RETENTION_DAYS === '7')).toHaveLength(4);
  });

  test('reads a .env that was saved on Windows', async () => {
    const { api } = await configWith(`\uFEFF${FILLED_IN.replaceAll('\n', '\r\n')}`);
    expect(api.environment).toMatchObject({ ADMIN_PASSWORD: PASSWORD, PUBLIC_URL: 'http://localhost' });
  });
});

describe.skipIf(lacks('docker-compose', 'caddy', 'redis-server', 'redis-cli', 'postgres'))(
  'its services',
  () => {
    const network = new Network();
    const containers: Container[] = [];
    let folder: string, services, caddy: Awaited<ReturnType<typeof startCaddy>>, admin: Admin;

    /** With the real Caddyfile and entrypoint, kept to loopback and out of the system's store of authorities. */
    async function startCaddy(publicUrl: string) {
      const [http, https, control] = await Promise.all([reservePort(), reservePort(), reservePort()]);
      const home = join(folder, unique('caddy'));
      const caddyfile = await network.localize(readFileSync(join(ROOT, 'deploy/compose/Caddyfile'), 'utf8'));
      const local = `default_bind 127.0.0.1\nskip_install_trust\nhttp_port ${http}\nhttps_port ${https}`;
      writeFileSync(
        `${home}.Caddyfile`,
        caddyfile.replace(/admin .*/, `admin 127.0.0.1:${control}\n${local}`),
      );

      const { entrypoint, command, environment } = services.caddy;
      const [program, ...args] = [...entrypoint, ...command, '--adapter', 'caddyfile'].map((word) =>
        word
          .replace('/etc/caddy/Caddyfile', `${home}.Caddyfile`)
          .replace('/etc/caddy', `${ROOT}deploy/compose`),
      );
      const SITE_ADDRESS = publicUrl.startsWith('http:') ? `:${http}` : '';
      const env = cleanEnv({ ...environment, HOME: home, PUBLIC_URL: publicUrl, SITE_ADDRESS });
      const child = new Child(program, args, { env }, async () => child.output.includes('serving initial'));
      await child.start();
      return {
        child,
        http,
        https,
        authority: join(home, '.local/share/caddy/pki/authorities/local/root.crt'),
      };
    }

    beforeAll(async () => {
      folder = scratchFolder();
      services = await configWith(FILLED_IN);
      for (const name of Object.keys(services)) network.hosts.add(name);
      const engine = new Engine(network, folder);
      const started = new Map<string, Promise<void>>();

      async function start(host: string) {
        const { build, image, command, environment: env, depends_on = {}, healthcheck } = services[host];
        await Promise.all(Object.keys(depends_on).map(up));
        const spec = build
          ? { image: 'agent-center', command: ['agent-center', ...command] }
          : { image, command };
        const container = await engine.start({ ...spec, host, env, mounts: [] });
        containers.push(container);
        await eventually(() => container.exec(healthcheck.test.slice(1)), 90_000);
      }
      const up = (host: string) => started.get(host) ?? started.set(host, start(host)).get(host);
      await Promise.all(['ingest', 'worker', 'api', 'mcp-gateway'].map(up));

      caddy = await startCaddy(services.caddy.environment.PUBLIC_URL);
      const url = `http://127.0.0.1:${caddy.http}`;
      admin = await Admin.signIn({
        apis: [url],
        ingests: [url],
        mcp: url,
        password: PASSWORD,
        databaseUrl: '',
      });
    });
    afterAll(async () => {
      await Promise.all([caddy?.child, ...containers].map((each) => each?.stop('SIGKILL')));
      removeFolder(folder);
    });

    test('find Redis durable', () => {
      for (const { child } of containers.slice(2))
        expect(child.output).not.toMatch(/Redis (can lose|does not show)/);
    });

    test('take a post and an MCP call through Caddy, and stream both back', async () => {
      const agent = await admin.addAgent();
      const stream = await admin.stream();
      onTestFinished(stream.close);
      const call = { name: 'report_activity', arguments: { ...POST, title: 'Over MCP' } };

      await agent.posts();
      await expect.poll(() => stream.of('notification')).toMatchObject([{ title: POST.title }]);
      await supertest(admin.site.mcp)
        .post('/mcp')
        .set(agent.headers)
        .send({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: call })
        .expect(200);

      await expect
        .poll(() => stream.of('notification').at(-1))
        .toMatchObject({ title: 'Over MCP', occurrences: 2 });
      expect(await admin.cards()).toHaveLength(1);
    });

    test('are each sent their own paths', async () => {
      const ports = {};
      for (const [, owner] of OWNERS) ports[owner] = await network.portOf(owner, 8765);
      const agent = await admin.addAgent();
      // Only its owner answers a path as Caddy does, since the others have nothing there.
      const answer = async (url, path) => {
        const { status, headers } = await supertest(url).put(path).set(agent.headers);
        return { status, allow: headers.allow };
      };

      for (const [path, owner] of OWNERS)
        expect(await answer(admin.site.mcp, path), path).toEqual(
          await answer(`http://127.0.0.1:${ports[owner]}`, path),
        );
    });

    test('answer the CloudEvents handshake through Caddy', async () => {
      await supertest(admin.site.ingests[0])
        .options('/api/v1/ingest/webhooks/cloudevents')
        .set('webhook-request-origin', 'eventgrid.azure.net')
        .expect(200)
        .expect('webhook-allowed-origin', 'eventgrid.azure.net');
    });

    test('get TLS and a base path from PUBLIC_URL', async () => {
      const secure = await startCaddy(' HTTPS://localhost:8443/agents/ ');
      onTestFinished(() => void secure.child.stop('SIGKILL'));
      const get = (path) =>
        supertest(`https://localhost:${secure.https}`).get(path).ca(readFileSync(secure.authority));

      await eventually(() => get('/readyz').expect(404, 'Agent Center is under /agents/'));
      // These services have no base path, so it is they who find nothing there.
      expect((await get('/agents/mcp')).body.detail).toContain('nothing at /agents/mcp');
    });

    test('do not start behind a PUBLIC_URL that is only a name', async () => {
      await expect(startCaddy('agents.example.com')).rejects.toThrow('PUBLIC_URL is not valid');
    });
  },
);
