import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Admin, Agent } from '../support/actors.ts';
import type { ControlPlane } from '../support/control-plane.ts';
import { type Cluster, startCluster } from '../support/deployments.ts';
import { reservePort } from '../support/ports.ts';
import { expectProblem } from '../support/problem.ts';

const WATCHED = { 'agent-center/watch': 'true' };
const JOB = {
  backoffLimit: 0,
  template: { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: 'a' }] } },
};

/** Tests pod identity and the Job watch, with replicas that run outside `plane`. */
export function podAndJobTests(plane: ControlPlane) {
  let cluster: Cluster, admin: Admin;

  beforeAll(async () => {
    for (const name of ['a', 'a-b', 'jobs', 'outside'])
      await plane.api('POST', '/api/v1/namespaces', { metadata: { name } });
    const settings = {
      // Nothing listens there, so any call to the API server that went through it would fail.
      HTTPS_PROXY: `http://127.0.0.1:${await reservePort()}`,
      KUBECONFIG_FILE: plane.kubeconfig,
      POD_IDENTITY_NAMESPACES: 'a, a-b',
      JOB_WATCH_NAMESPACES: 'jobs',
    };
    cluster = await startCluster({ settings, gateway: false });
    admin = await Admin.signIn(cluster.site);
  });
  afterAll(() => cluster?.destroy());

  describe('pod identity', () => {
    async function pod(namespace: string, name: string) {
      await plane.api('POST', `/api/v1/namespaces/${namespace}/serviceaccounts`, { metadata: { name } });
      return new Agent(cluster.site, {
        token: await plane.tokenFor(namespace, name, 'agent-center'),
      } as never);
    }
    const whoIs = async (agent: Agent) => (await agent.get('/me').expect(200)).body;

    test('first uses that race register one agent, in the fleet of its namespace', async () => {
      const crawler = await pod('a', 'crawler');
      await Promise.all([crawler.reports(), crawler.reports(), whoIs(crawler), crawler.reports()]);

      expect(await whoIs(crawler)).toMatchObject({ name: 'a/crawler', fleet: 'a' });
      expect(await admin.cards({ agent: 'a-crawler' })).toMatchObject([{ occurrences: 3 }]);
    });

    test('names that collide stay different agents', async () => {
      const byHand = await admin.addAgent({ name: 'a b c' });
      const pods = [await whoIs(await pod('a', 'b-c')), await whoIs(await pod('a-b', 'c'))];

      expect(new Set([byHand.record, ...pods].map(({ slug }) => slug)).size).toBe(3);
      expect(pods.map(({ fleet }) => fleet)).toEqual(['a', 'a-b']);
    });

    test('a namespace that is not listed, and a forged token, are refused', async () => {
      expectProblem(await (await pod('outside', 'crawler')).posts(), 403);

      const { token } = (await pod('a', 'forger')).record;
      const forged = token.replace(/\.[^.]+$/, (signature) => `.${'A'.repeat(signature.length - 1)}`);
      expectProblem(await new Agent(cluster.site, { token: forged } as never).posts(), 401);
    });

    test('revoking holds, also for a ServiceAccount that is made anew', async () => {
      const first = await pod('a', 'noisy');
      await first.reports();
      await admin.delete('/agents/a-noisy').expect(204);
      await plane.api('DELETE', '/api/v1/namespaces/a/serviceaccounts/noisy');
      const second = await pod('a', 'noisy');

      const statuses = () =>
        Promise.all([first, first, second, second].map(async (each) => (await each.posts()).status));
      await expect.poll(statuses).toEqual([401, 401, 401, 401]);
      expectProblem(await second.get('/me'), 401);

      await admin.post('/agents/a-noisy/token').expect(200);
      await expect.poll(async () => (await second.posts()).status).toBe(200);
    });
  });

  describe('the Job watch', () => {
    const cards = (query = {}) => admin.cards({ fleet: 'jobs', ...query });
    async function nightly(name: string, phase: 'Failed' | 'Succeeded') {
      await plane.kubectl(['-n', 'jobs', 'create', 'job', name, '--from=cronjob/nightly']);
      await plane.finishJob('jobs', name, phase);
    }
    async function lone(namespace: string, name: string, labels: object) {
      await plane.api('POST', `/apis/batch/v1/namespaces/${namespace}/jobs`, {
        metadata: { name, labels },
        spec: JOB,
      });
      await plane.finishJob(namespace, name, 'Failed');
    }

    test("a CronJob's failures are one card, counted once through restarts, until it succeeds", async () => {
      await plane.api('POST', '/apis/batch/v1/namespaces/jobs/cronjobs', {
        metadata: { name: 'nightly' },
        spec: { schedule: '0 3 * * *', jobTemplate: { metadata: { labels: WATCHED }, spec: JOB } },
      });
      await Promise.all([lone('jobs', 'unlabelled', {}), lone('outside', 'elsewhere', WATCHED)]);
      await nightly('monday', 'Failed');
      await expect
        .poll(cards)
        .toMatchObject([{ title: 'CronJob nightly failed: BackoffLimitExceeded', category: 'attention' }]);

      await Promise.all(cluster.workers.map((worker) => worker.stop()));
      await nightly('tuesday', 'Failed');
      await Promise.all(cluster.workers.map((worker) => worker.start()));
      await expect.poll(cards).toMatchObject([{ occurrences: 2 }]);

      await nightly('wednesday', 'Succeeded');
      await expect.poll(cards).toEqual([]);
      expect(await cards({ archived: true })).toMatchObject([{ occurrences: 2 }]);
      expect(await admin.cards({ fleet: 'outside' })).toEqual([]);
    });

    test('each Job is a run, which works until the Job ends or is deleted', async () => {
      const runs = async () => (await admin.get('/runs?fleet=jobs')).body.items;
      const stateOf = (name: string) => async () =>
        (await runs()).find(({ run_id }) => run_id.startsWith(name))?.state;
      await plane.kubectl(['-n', 'jobs', 'create', 'job', 'thursday', '--from=cronjob/nightly']);
      await expect.poll(stateOf('thursday')).toBe('working');
      await plane.kubectl(['-n', 'jobs', 'delete', 'job', 'thursday', '--wait=false']);
      await expect.poll(stateOf('thursday')).toBe('failed');

      expect((await runs()).map(({ name, state, detail }) => [name, state, detail]).sort()).toEqual([
        ['CronJob nightly', 'done', null],
        ['CronJob nightly', 'failed', 'BackoffLimitExceeded'],
        ['CronJob nightly', 'failed', 'BackoffLimitExceeded'],
        ['CronJob nightly', 'failed', 'Deleted before it finished'],
      ]);
    });

    test('a new worker that lists the old failures raises none of them again', async () => {
      await Promise.all(cluster.workers.map((worker) => worker.stop()));
      await lone('jobs', 'marker', WATCHED);
      await cluster.workers[0].start();

      await expect.poll(cards).toMatchObject([{ title: 'Job marker failed: BackoffLimitExceeded' }]);
      expect(await cards({ archived: true })).toMatchObject([{ occurrences: 2 }]);
    });
  });
}
