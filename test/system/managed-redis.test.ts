import { createLog } from '@agent-center/runtime';
import { redisTransport } from '@agent-center/runtime/queue';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Admin } from '../support/actors.ts';
import { startEmbedded } from '../support/deployments.ts';
import { reservePort } from '../support/ports.ts';
import { lacks } from '../support/programs.ts';
import { type RedisServer, startRedis } from '../support/redis.ts';
import { unique } from '../support/scratch.ts';

/** What the manual asks for. It has neither CONFIG nor CLIENT LIST. */
const RIGHTS = '~agent-center:* &agent-center:* +@all -@dangerous +info';

describe.skipIf(lacks('redis-server'))('a Redis that withholds things', () => {
  let redis: RedisServer;
  beforeAll(async () => void (redis = await startRedis(['--save', '', '--maxmemory-policy', 'allkeys-lru'])));
  afterAll(() => redis?.destroy());

  async function urlOfUser(rights: string): Promise<string> {
    const username = unique('user');
    await redis.call('ACL', 'SETUSER', username, 'on', '>secret', 'resetchannels', ...rights.split(' '));
    return Object.assign(new URL(redis.url), { username, password: 'secret' }).href;
  }

  async function open(url: string, log = createLog('silent', 'test')) {
    const transport = await redisTransport(url, log);
    onTestFinished(transport.close);
    return transport;
  }

  async function ownRedis(...settings: string[]): Promise<RedisServer> {
    const own = await startRedis(['--save', '', ...settings]);
    onTestFinished(own.destroy);
    return own;
  }

  test("with the manual's rights everything works, workers are counted, and eviction is warned of", async () => {
    const { site, server, destroy } = await startEmbedded({ REDIS_URL: `${await urlOfUser(RIGHTS)}/3` });
    onTestFinished(destroy);
    const admin = await Admin.signIn(site);

    await (await admin.addAgent()).posts().expect(201);

    expect((await admin.get('/queue').expect(200)).body).toMatchObject({ workers: 1 });
    await expect.poll(() => server.output).toContain('maxmemory-policy noeviction (it is allkeys-lru)');
    expect(server.output).not.toContain('NOPERM');
  });

  test.for<[string, RegExp]>([
    ['resetchannels', /channels.*Allow its user the channels &agent-center:\*/],
    ['resetkeys ~bull:*', /keys.*Allow its user the keys ~agent-center:\*/],
    ['-subscribe', /'subscribe'.*Allow its user the commands/],
    ['-@scripting', /'eval'.*Allow its user the commands/],
    ['-@blocking', /'bzpopmin'.*Allow its user the commands/],
    ['-@stream', /'xtrim'.*Allow its user the commands/],
    ['resetpass >another', /WRONGPASS.*REDIS_PASSWORD/],
  ])('a user with %s is refused with the cure', async ([withheld, refusal]) => {
    await expect(open(await urlOfUser(`${RIGHTS} ${withheld}`))).rejects.toThrow(refusal);
  });

  test('a cluster, a replica and a missing command are refused with the cure', async () => {
    const [cluster, replica, withoutScripts] = await Promise.all([
      ownRedis('--cluster-enabled', 'yes', '--cluster-port', String(await reservePort())),
      ownRedis('--replicaof', '127.0.0.1', String(await reservePort())),
      ownRedis('--rename-command', 'EVAL', ''),
    ]);

    await expect(open(cluster.url)).rejects.toThrow(/CLUSTERDOWN.*cluster mode off/);
    await cluster.call('CLUSTER', 'ADDSLOTSRANGE', 0, 16_383);
    await expect(open(cluster.url)).rejects.toThrow(/CROSSSLOT.*cluster mode off/);
    await expect(open(replica.url)).rejects.toThrow(/READONLY.*the primary/);
    await expect(open(withoutScripts.url)).rejects.toThrow(/unknown command 'eval'\. Use a Redis that has/i);
  });

  test('a database that cannot be selected is warned of, and database 0 is used', async () => {
    for (const url of [`${redis.url}/16`, `${await urlOfUser(`${RIGHTS} -select`)}/5`]) {
      const log = createLog('silent', 'test');
      const warn = vi.spyOn(log, 'warn');
      const transport = await open(url, log);
      expect(warn).toHaveBeenCalledWith(expect.stringMatching(/so database 0 is used. Remove the number/));
      const key = `agent-center:${unique('key')}`;
      await transport.redis.set(key, 'here');
      expect(await redis.call('GET', key)).toBe('here');
    }
  });

  test('a Redis that is away at the start is checked when it arrives', async () => {
    const late = await ownRedis('--rename-command', 'EVAL', '');
    await late.child.stop('SIGKILL');
    const log = createLog('silent', 'test');
    const error = vi.spyOn(log, 'error');
    await open(late.url, log);

    await late.child.start();

    await expect.poll(() => error.mock.lastCall?.[0]).toMatch(/^Redis cannot be used: .*unknown command/);
  });

  test("installations in two databases count neither each other's workers nor each other's wake-ups", async () => {
    const [ours, alsoOurs, theirs] = await Promise.all(
      ['0', 'no-number', '2'].map((db) => open(`${redis.url}/${db}`)),
    );
    const consumer = theirs.messageQueue('posts').consumeByLane(() => Promise.resolve());
    onTestFinished(() => consumer.stop());
    await expect.poll(theirs.messageQueue('posts').countWorkers).toBe(1);
    expect(await ours.messageQueue('posts').countWorkers()).toBe(0);

    const heard: string[] = [];
    ours.wakeups.subscribe('triggers', (keys) => heard.push(...keys));
    const channel = 'agent-center:triggers';
    await expect.poll(() => redis.call('PUBSUB', 'NUMSUB', channel)).toEqual([channel, 1]);
    theirs.wakeups.publish('triggers', ['theirs']);
    await theirs.redis.ping();
    await redis.call('PUBLISH', channel, JSON.stringify({ from: 'a replica', payload: ['of 1.0.0'] }));
    alsoOurs.wakeups.publish('triggers', ['ours']);
    await expect.poll(() => heard).toEqual(['of 1.0.0', 'ours']);
  });
});
