import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished } from 'vitest';
import { POST } from '../support/actors.ts';
import { type Certificate, makeCertificate } from '../support/certificates.ts';
import { PASSWORD } from '../support/deployments.ts';
import { CLOSED_NETWORK, startForwardProxy, withTls } from '../support/forward-proxy.ts';
import { ownServer } from '../support/own-server.ts';
import { reservePort } from '../support/ports.ts';
import { expectProblem } from '../support/problem.ts';
import { lacks } from '../support/programs.ts';
import { startDevice, startReceiver } from '../support/receiver.ts';
import { removeFolder, scratchFolder } from '../support/scratch.ts';
import { runCommand, Server } from '../support/server.ts';
import { teamOn } from '../support/team.ts';
import { jsonLines, pipeInto, startCommand } from '../support/terminal.ts';
import { PAYLOADS } from './harnesses/payloads.ts';
import { installed, SLOW_TIMERS } from './harnesses/user-home.ts';

/** These pass for public, and are assigned to nobody. They are only ever text in a request to the stand-in. */
const [PUBLIC_V4, PUBLIC_V6] = ['192.88.99.1', '3000::1'];
const ISSUER = 'https://id.example.test';
const REPORT = {
  jsonrpc: '2.0',
  id: 1,
  method: 'tools/call',
  params: { name: 'report_activity', arguments: POST },
};
const REPORTED = { result: { structuredContent: { created: true } } };

const [folder, proxy] = [scratchFolder(), await startForwardProxy()];
afterAll(() => {
  proxy.destroy();
  removeFolder(folder);
});

describe.skipIf(lacks('openssl'))('in a network whose only way out is a proxy', () => {
  const authority = join(folder, 'authority.crt');
  let certificate: Certificate;
  beforeAll(async () => {
    certificate = await makeCertificate(folder, undefined, ['*.example.test', 'fcm.googleapis.com']);
    copyFileSync(certificate.cert, authority);
  });
  beforeEach(() => void (proxy.asked.length = 0));

  const network = {
    NODE_OPTIONS: CLOSED_NETWORK,
    NODE_EXTRA_CA_CERTS: authority,
    HTTP_PROXY: proxy.url,
    HTTPS_PROXY: proxy.url,
    NO_PROXY: '.svc.test',
    TEST_HOSTS: JSON.stringify({
      'public.example.test': [PUBLIC_V6, PUBLIC_V4],
      'private.example.test': ['127.0.0.1'],
      'inside.svc.test': ['127.0.0.1'],
    }),
  };
  const own = ownServer({
    ...network,
    ALLOW_PRIVATE_DESTINATIONS: 'allowed.example.test, inside.svc.test, gone.svc.test, 127.0.0.1',
    OIDC_ISSUER: ISSUER,
    OIDC_CLIENT_ID: 'agent-center',
    OIDC_ADMIN_GROUPS: 'sre',
  });
  const test = teamOn(own);
  const serverPort = () => Number(new URL(own.server.url).port);

  async function routeWithTls(target: string, port: number) {
    const front = await withTls(port, certificate);
    proxy.routes[target] = front;
    onTestFinished(() => void delete proxy.routes[target]);
    return front;
  }

  describe('the command', () => {
    const behindProxy = (env, url = 'https://center.example.test') => ({
      ...env,
      ...network,
      AGENT_CENTER_URL: url,
    });

    test.for(['https', 'http'])('posts, and follows the stream, over %s', async (scheme, { env }) => {
      await routeWithTls('center.example.test:443', serverPort());
      proxy.routes['center.example.test:80'] = { port: serverPort() };
      const variables = behindProxy(env, `${scheme}://center.example.test`);
      const watch = startCommand(['watch'], variables);
      await expect.poll(() => watch.stderr).not.toBe('');

      expect(await runCommand(['notify', 'Went through'], variables)).toMatchObject({ code: 0, stderr: '' });

      await expect.poll(() => watch.stdout).toContain('Went through');
      expect(proxy.asked.at(-1)).toMatch(
        scheme === 'https' ? /^CONNECT center.example.test:443$/ : /^(GET|POST) http:/,
      );
    });

    test('signs in, bridges MCP and sends what a hook raises', async ({ env, inbox }) => {
      await routeWithTls('center.example.test:443', serverPort());
      const variables = behindProxy(env);

      const listed = await runCommand(['agent', 'list'], { ...variables, ADMIN_PASSWORD: PASSWORD });
      const bridged = await pipeInto(['mcp', 'serve'], variables, `${JSON.stringify(REPORT)}\n`);
      const fire = await installed('claude-code', variables);
      await fire(PAYLOADS['claude-code'].dies, {
        ...network,
        NODE_OPTIONS: `${SLOW_TIMERS.NODE_OPTIONS} ${CLOSED_NETWORK}`,
      });

      expect(listed).toMatchObject({ code: 0, stderr: '' });
      expect(jsonLines(bridged.stdout)).toMatchObject([REPORTED]);
      await expect.poll(inbox.cards).toMatchObject([{ type: 'run.failed' }, { title: POST.title }]);
    });

    test('doctor names the proxy, and blames it for its own refusal', async ({ env }) => {
      const refused = await runCommand(['doctor'], behindProxy(env));
      await routeWithTls('center.example.test:443', serverPort());
      const allowed = await runCommand(['doctor'], behindProxy(env));

      expect(refused.stdout).toContain('Fix: Allow that at the proxy');
      expect(allowed).toMatchObject({
        code: 0,
        stdout: expect.stringContaining('through the proxy in HTTPS_PROXY'),
      });
    });

    test('reaches loopback and the hosts in NO_PROXY by itself', async ({ env }) => {
      for (const url of [own.server.url, `http://inside.svc.test:${serverPort()}`])
        expect(await runCommand(['notify', 'Direct'], behindProxy(env, url))).toMatchObject({ code: 0 });

      expect(proxy.asked).toEqual([]);
    });

    test('says what the proxy did and what to do, and never shows its password', async ({ env }) => {
      const wrongPassword = `agents:hunter2@${proxy.address}`;
      const cases = [
        [{}, /proxy in HTTPS_PROXY refused to connect to center.example.test.*NO_PROXY/],
        [{ https_proxy: wrongPassword }, /proxy in https_proxy wants a valid user name and password/],
        [{ http_proxy: wrongPassword, AGENT_CENTER_URL: 'http://center.example.test' }, /wants a valid user/],
        [{ HTTPS_PROXY: `agents:hunter2@127.0.0.1:${await reservePort()}` }, /HTTPS_PROXY cannot be reached/],
      ] as const;
      for (const [variables, message] of cases) {
        const { code, stderr } = await runCommand(['feed'], { ...behindProxy(env), ...variables });
        expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(message) });
        expect(stderr).not.toMatch(/hunter2|agent-center serve/);
      }
    });
  });

  describe('a ping', () => {
    async function testOf(url: string) {
      const { body } = await own.admin.post('/destinations', { kind: 'webhook', url }).expect(201);
      const { body: result } = await own.admin.post(`/destinations/${body.id}/test`).expect(200);
      await own.admin.delete(`/destinations/${body.id}`).expect(204);
      return result;
    }

    test('goes to the address that was checked, wherever the proxy would find its name', async () => {
      const [outside, inside] = [await startReceiver(), await startReceiver()];
      const front = await routeWithTls(`${PUBLIC_V4}:443`, outside.port);
      await routeWithTls('public.example.test:443', inside.port);
      proxy.routes[`${PUBLIC_V4}:80`] = { status: 503 };
      proxy.routes[`[${PUBLIC_V6}]:80`] = outside;
      proxy.routes['public.example.test:80'] = inside;

      for (const scheme of ['https', 'http'])
        expect(await testOf(`${scheme}://public.example.test/hook?key=1`)).toMatchObject({ status: 'sent' });

      expect(proxy.asked).toEqual([
        `CONNECT ${PUBLIC_V4}:443`,
        `CONNECT ${PUBLIC_V4}:80`,
        `CONNECT [${PUBLIC_V6}]:80`,
      ]);
      expect(front.names).toEqual(['public.example.test']);
      expect(outside.requests).toMatchObject(
        Array(2).fill({ path: '/hook?key=1', headers: { host: 'public.example.test' } }),
      );
      expect(outside.requests[0].headers).not.toHaveProperty('proxy-authorization');
      expect(inside.requests).toEqual([]);
    });

    test('to a private name is refused, and one to a name that cannot be checked is not sent', async () => {
      const inside = await startReceiver();
      await routeWithTls('unknown.example.test:443', inside.port);

      expectProblem(
        await own.admin.post('/destinations', { kind: 'slack', url: 'https://private.example.test' }),
        422,
        'url',
      );
      expect(await testOf('https://unknown.example.test')).toMatchObject({
        status: 'failed',
        detail: expect.stringMatching(/cannot be looked up.*ALLOW_PRIVATE_DESTINATIONS/),
      });
      expect(proxy.asked).toEqual([]);
    });

    test('to a push service or an allowed host goes by name, with no lookup', async ({ inbox }) => {
      const [device, hook] = [await startDevice(), await startReceiver()];
      await routeWithTls('fcm.googleapis.com:443', device.port);
      proxy.routes['allowed.example.test:80'] = hook;
      const endpoint = 'https://fcm.googleapis.com/fcm/send/1';
      const { body } = await inbox.post('/devices', { ...device.subscription, endpoint }).expect(200);

      await inbox.post(`/devices/${body.id}/test`).expect(200);
      expect(await testOf('http://allowed.example.test/hook')).toMatchObject({ status: 'sent' });

      expect(device.titles()).toEqual(['A test from Agent Center']);
      expect(proxy.asked).toEqual([
        'CONNECT fcm.googleapis.com:443',
        'POST http://allowed.example.test/hook',
      ]);
    });

    test('to loopback or a host in NO_PROXY goes directly', async () => {
      const { url, port } = await startReceiver();

      for (const address of [url, `http://inside.svc.test:${port}`])
        expect(await testOf(address)).toMatchObject({ status: 'sent' });

      expect(proxy.asked).toEqual([]);
    });

    test("that fails says why in plain words, and a proxy's answer is not the destination's", async () => {
      const plain = await startReceiver();
      const { port: tlsPort } = await withTls(plain.port, certificate);
      const { port: untrustedPort } = await withTls(plain.port, await makeCertificate(folder));
      proxy.routes['allowed.example.test:444'] = { status: 502 };
      const cases = {
        'https://public.example.test:444': /proxy refused its IP address.*ALLOW_PRIVATE_DESTINATIONS/,
        'https://allowed.example.test': /proxy in HTTPS_PROXY refused to connect to allowed.example.test/,
        'https://allowed.example.test:444': /proxy in HTTPS_PROXY could not reach/,
        'http://allowed.example.test:444': /^502 Bad Gateway.*proxy in HTTP_PROXY.*NO_PROXY/,
        'https://gone.svc.test': /^No host has that name/,
        [`http://127.0.0.1:${await reservePort()}`]: /^Nothing listens at that address/,
        [`https://127.0.0.1:${plain.port}`]: /^No secure connection could be made.*http:/,
        [`http://127.0.0.1:${tlsPort}`]: /^It closed the connection.*https:/,
        [`https://inside.svc.test:${tlsPort}`]: /^Its certificate is for another name/,
        [`https://127.0.0.1:${untrustedPort}`]: /not trusted.*NODE_EXTRA_CA_CERTS/,
      };

      await Promise.all(
        Object.entries(cases).map(async ([url, detail]) =>
          expect(await testOf(url), url).toMatchObject({
            status: 'failed',
            detail: expect.stringMatching(detail),
          }),
        ),
      );
    });
  });

  test('a service calls the others directly, though NO_PROXY does not list them', async ({ env }) => {
    const others = `http://private.example.test:${serverPort()}`;
    const settings = { ...network, INGEST_URL: others, API_URL: others };
    const gateway = await new Server(await reservePort(), settings, 'mcp-gateway').start();
    onTestFinished(async () => void (await gateway.stop('SIGKILL')));

    const reply = await fetch(`${gateway.url}/mcp`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${env.AGENT_CENTER_TOKEN}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
      },
      body: JSON.stringify(REPORT),
    });

    expect(await reply.json()).toMatchObject(REPORTED);
    expect(proxy.asked).toEqual([]);
  });

  test('the API reaches the sign-on provider', async () => {
    const provider = await startReceiver();
    await routeWithTls('id.example.test:443', provider.port);
    const reply = (body) =>
      provider.answers.push([200, { 'content-type': 'application/json' }, JSON.stringify(body)]);
    const now = Math.floor(Date.now() / 1000);
    const claims = {
      iss: ISSUER,
      aud: 'agent-center',
      sub: 'on-call',
      iat: now,
      exp: now + 600,
      preferred_username: 'on-call',
      groups: ['sre'],
    };
    const parts = [{ alg: 'RS256' }, claims, {}].map((part) =>
      Buffer.from(JSON.stringify(part)).toString('base64url'),
    );
    reply({ issuer: ISSUER, authorization_endpoint: `${ISSUER}/auth`, token_endpoint: `${ISSUER}/token` });
    reply({ access_token: 'a', token_type: 'Bearer', id_token: parts.join('.') });

    const { headers } = await fetch(`${own.server.url}/api/v1/sso/start?next=/activity`, {
      redirect: 'manual',
    });
    expect(headers.get('location')).toContain(`${ISSUER}/auth`);
    const state = new URL(headers.get('location')).searchParams.get('state');
    const finished = await fetch(`${own.server.url}/api/v1/sso/callback?code=1&state=${state}`, {
      redirect: 'manual',
      headers: { cookie: headers.get('set-cookie').split(';')[0] },
    });

    expect(finished.headers.get('location')).toBe('/activity');
    expect(provider.requests[1].body.toString()).toContain('code=1');
  });
});
