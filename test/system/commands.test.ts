import { execSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { Agent } from '../support/actors.ts';
import { age } from '../support/cards.ts';
import { ownServer } from '../support/own-server.ts';
import { reservePort } from '../support/ports.ts';
import { runCommand } from '../support/server.ts';

const own = ownServer();
const UNUSED = `http://127.0.0.1:${await reservePort()}`;

const run = (args, env = {}) =>
  runCommand(args, { AGENT_CENTER_URL: own.server.url, ADMIN_PASSWORD: own.site.password, ...env });
const json = async (...args) => JSON.parse((await run([...args, '--json'])).stdout);

function expectOneLine({ code, stderr }, advice) {
  expect(stderr).toMatch(/^error: .+\n$/);
  expect(stderr).toMatch(advice);
  expect(code).toBe(1);
}

test('agent add prints an MCP line, and a curl that runs as pasted', async () => {
  const { stdout } = await run(['agent', 'add', "Zoë's $(bot)", '--fleet', 'Shop']);
  const [curl] = /curl .*/.exec(stdout);

  execSync(`${curl} && ${curl}`, { env: { PATH: process.env.PATH } });

  expect(await own.admin.cards({ fleet: 'shop' })).toMatchObject([
    { agent_name: "Zoë's $(bot)", occurrences: 2 },
  ]);
  expect(stdout).toContain(`${own.server.url}/mcp`);
});

test('deadlines are set and ended as a person types them', async () => {
  const { token, expect_again_in } = await json('agent', 'add', 'Nightly', '--expect-again-in', '25h');
  expect(expect_again_in).toBe(90_000);
  expect((await json('agent', 'expect', 'Nightly', '1h 30m')).expect_again_in).toBe(5400);
  expect((await json('agent', 'expect', 'nightly', 'Never')).expect_again_in).toBeNull();
  expectOneLine(await run(['agent', 'expect', 'nightly', 'daily']), /expect_again_in.*"25h"/);

  await run(['notify', 'Done', '--expect-again-in', '2 days'], { AGENT_CENTER_TOKEN: token });
  expect(await own.admin.cards({ agent: 'nightly' })).toMatchObject([{ expected_by: expect.any(String) }]);
});

test('an agent is rotated, revoked and listed by its name', async () => {
  await own.admin.addAgent({ name: 'Night Shift' });

  const agent = new Agent(own.site, await json('agent', 'rotate', 'Night Shift'));
  await agent.posts().expect(201);
  await run(['agent', 'revoke', 'night-shift']);

  await agent.posts().expect(401);
  expect((await run(['agent', 'list'])).stdout).toMatch(/^night-shift +default +revoked .* Night Shift$/m);
  expect(await json('agent', 'list')).toContainEqual(expect.objectContaining({ slug: 'night-shift' }));
});

test('--limit lists only the first agents', async () => {
  await Promise.all([own.admin.addAgent(), own.admin.addAgent()]);

  const { stdout, stderr } = await run(['agent', 'list', '--limit', '1', '--json']);

  expect(JSON.parse(stdout)).toEqual((await own.admin.get('/agents')).body.slice(0, 1));
  expect(stderr).toContain('Raise --limit');
});

test('a viewer is added, used in place of the password, and revoked', async () => {
  const { token, fleets } = await json('viewer', 'add', 'Wall screen', '--fleet', 'a, b', '--fleet', 'c');
  const listAgents = () =>
    run(['agent', 'list', '--json'], { ADMIN_PASSWORD: undefined, AGENT_CENTER_TOKEN: token });
  expect(fleets).toEqual(['a', 'b', 'c']);
  expect((await listAgents()).stdout).toBe('[]\n');

  await run(['viewer', 'revoke', 'Wall screen']);

  expect(await json('viewer', 'list')).toMatchObject([
    { label: 'Wall screen', revoked_at: expect.any(String) },
  ]);
  expectOneLine(await listAgents(), /AGENT_CENTER_TOKEN/);
});

test('a fleet admin manages its fleet with its own token, until its role is changed', async () => {
  const { token } = await json('viewer', 'add', 'lead', '--role', 'Ops=fleet-admin', '--role', '*=reader');
  const addAgent = (name) =>
    run(['agent', 'add', name, '--json'], { ADMIN_PASSWORD: undefined, AGENT_CENTER_VIEWER_TOKEN: token });
  expect(JSON.parse((await addAgent('First')).stdout).fleet).toBe('ops');

  expect((await run(['viewer', 'change', 'lead', '--role', 'reader'])).stdout).toBe(
    'lead is a reader in every fleet.\n',
  );

  expectOneLine(await addAgent('Second'), /needs the role fleet_admin/);
});

test('prune asks the server when there is no DATABASE_URL', async () => {
  await age(own.site.databaseUrl, await (await own.admin.addAgent()).reports(), 91);
  expect(await json('prune')).toEqual({ deleted: 1 });
});

test('a port in use is one line that names the fix', async () => {
  expectOneLine(await run(['serve', '--port', new URL(own.server.url).port]), /in use.*--port/);
});

test('a server or a database that is not running is one line that names the fix', async () => {
  const nowhere = `127.0.0.1:${await reservePort()}`;

  expectOneLine(await run(['agent', 'list', '--url', `http://${nowhere}`]), /agent-center serve/);
  expectOneLine(
    await run(['serve', '--port', '0'], { DATABASE_URL: `postgresql://${nowhere}/feed` }),
    /DATABASE_URL/,
  );
});

test.for([
  ['agent list', { ADMIN_PASSWORD: undefined }, /Set ADMIN_PASSWORD/],
  ['agent list', { ADMIN_PASSWORD: 'guess' }, /not the password/],
  ['agent list', { AGENT_CENTER_URL: 'feed' }, /http:\/\//],
  ['agent revoke nobody', {}, /agent list/],
  ['serve --port eighty', {}, /PORT.*whole number/],
  ['serve --port 0 --host 0.0.0.0', { ADMIN_PASSWORD: undefined }, /ADMIN_PASSWORD.*ALLOW_INSECURE_BIND/],
  ['serve --port 0', { DATABASE_URL: 'sqlite:///feed.db' }, /SQLite is not supported/],
  [
    'serve --port 0 --service mcp-gateway',
    { TRUST_PROXY: 'nginx', INGEST_URL: UNUSED, API_URL: UNUSED },
    /TRUST_PROXY/,
  ],
  ['serve --port 0', { AGENT_CENTER_HOME: '/dev/null/home' }, /AGENT_CENTER_HOME/],
  ['serve --port 0 --service worker', {}, /DATABASE_URL and REDIS_URL/],
])('`%s` with %j is one line that names the fix', async ([command, env, advice]) => {
  expectOneLine(await run(command.split(' '), { AGENT_CENTER_HOME: own.home, ...env }), advice);
});
