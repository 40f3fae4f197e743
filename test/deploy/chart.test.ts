import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings, settingFields } from '@agent-center/runtime';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { lacks } from '../support/programs.ts';
import { ROOT } from '../support/server.ts';
import { CHART, PRODUCTION, render, template, TRIAL } from './chart.ts';
import { OWNERS } from './owners.ts';

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const podOf = ({ spec }) => (spec.jobTemplate?.spec ?? spec).template;
const envOf = (workload) =>
  Object.fromEntries(
    podOf(workload).spec.containers[0].env.map(({ name, value, valueFrom }) => [
      name,
      value ?? valueFrom.secretKeyRef,
    ]),
  );
const names = (objects) => objects.map(({ metadata }) => metadata.name.replace('agent-center-', ''));

test("the chart's version is the package's", () => {
  const { version } = JSON.parse(read(ROOT, 'package.json'));
  expect(parse(read(CHART, 'Chart.yaml'))).toMatchObject({ version, appVersion: version });
});

describe.skipIf(lacks('helm'))('the chart', () => {
  let trial: Awaited<ReturnType<typeof render>>, production: typeof trial;
  beforeAll(async () => {
    [trial, production] = await Promise.all([render(TRIAL), render(PRODUCTION)]);
  });

  test('renders the same twice', async () => {
    for (const values of [TRIAL, PRODUCTION]) expect(await template(values)).toBe(await template(values));
  });

  test('runs stores and holds secrets only if it is given none', () => {
    expect(names(trial.all('StatefulSet'))).toEqual(['postgres', 'redis']);
    expect([...production.all('StatefulSet'), ...production.all('Secret')]).toEqual([]);
  });

  test('gives each pod the secrets that it needs, and no others', () => {
    const secretsOf = (kind, name) =>
      Object.keys(envOf(production.one(kind, name))).filter((name) => /^(ADMIN|DATABASE|REDIS)_/.test(name));

    expect(secretsOf('Deployment', 'mcp-gateway')).toEqual([]);
    expect(secretsOf('CronJob', 'prune')).toEqual(['DATABASE_CA_FILE', 'DATABASE_URL']);
    for (const service of ['ingest', 'worker'])
      expect(secretsOf('Deployment', service).join()).not.toMatch(/ADMIN_PASSWORD|OIDC/);
    expect(envOf(production.one('Deployment', 'api'))).toMatchObject({
      ADMIN_PASSWORD: { name: 'mine', key: 'admin' },
      OIDC_CLIENT_SECRET: { name: 'mine', key: 'oidc' },
      DATABASE_URL: { name: 'postgres', key: 'uri' },
      REDIS_URL: { name: 'redis', key: 'url' },
      REDIS_PASSWORD: { name: 'redis', key: 'password' },
      REDIS_SENTINEL_PASSWORD: { name: 'redis', key: 'sentinel' },
      REDIS_SENTINELS: 'one:26379,two',
    });
  });

  test('mounts each authority where its setting points', () => {
    const worker = production.one('Deployment', 'worker');
    const { volumes, containers } = podOf(worker).spec;
    const { mountPath } = containers[0].volumeMounts.find(({ name }) => name === volumes[0].name);
    const files = volumes[0].projected.sources.map(({ secret: { name, items } }) => [
      `${mountPath}/${items[0].path}`,
      `${name}/${items[0].key}`,
    ]);

    expect(Object.fromEntries(files)).toEqual({
      [envOf(worker).DATABASE_CA_FILE]: 'postgres-ca/ca.crt',
      [envOf(worker).REDIS_CA_FILE]: 'redis/ca.crt',
    });
  });

  test('sets only settings that exist, to values that they take', () => {
    for (const workload of [...production.all('Deployment'), production.one('CronJob')]) {
      const env = Object.entries(envOf(workload));
      expect(env.filter(([name]) => !(name in settingFields))).toEqual([]);
      const plain = Object.fromEntries(env.filter(([, value]) => typeof value === 'string'));
      expect(() => readSettings(plain)).not.toThrow();
    }
  });

  test('gives the same patterns of secrets to each service that scrubs', async () => {
    const patterns = [String.raw`acme_\w{32}`, '^pin: "(?P<secret>.+)"$'];
    const { one } = await render({ ...TRIAL, scrub: { enabled: false, patterns } });
    for (const service of ['ingest', 'worker', 'api'])
      expect(envOf(one('Deployment', service))).toMatchObject({
        SCRUB_SECRETS: 'false',
        SCRUB_PATTERNS: `${patterns.join('\n')}$`,
      });
  });

  test("gives ingest the address of the team's trace viewer", async () => {
    const traceUrlTemplate = 'https://jaeger.example.com/trace/{trace_id}?uiFind={span_id}';
    const { one } = await render({ ...TRIAL, traceUrlTemplate });
    expect(envOf(one('Deployment', 'ingest')).TRACE_URL_TEMPLATE).toBe(traceUrlTemplate);
  });

  test('passes other settings on as they were typed', async () => {
    const { one } = await render({
      ...TRIAL,
      settings: {
        BACKLOG_LIMIT: 1_000_000,
        RATE_LIMIT_PER_MINUTE: 0,
        ALLOW_INSECURE_BIND: false,
        X: '$(HOST)',
      },
      settingsFrom: { Y: { name: 'mine', key: 'y' } },
    });
    expect(envOf(one('Deployment', 'ingest'))).toMatchObject({
      BACKLOG_LIMIT: '1000000',
      RATE_LIMIT_PER_MINUTE: '0',
      ALLOW_INSECURE_BIND: 'false',
      X: '$$(HOST)',
      Y: { name: 'mine', key: 'y' },
    });
  });

  test('tells each service that adds agents to refuse undeclared fleets', async () => {
    const { one } = await render({ ...TRIAL, requireDeclaredFleets: true });
    for (const component of ['ingest', 'api', 'worker'])
      expect(envOf(one('Deployment', component)).REQUIRE_DECLARED_FLEETS).toBe('true');
  });

  test('replaces just the pods that read a secret that changed', async () => {
    const changed = await render({ ...TRIAL, auth: { adminPassword: 'another' } });
    const replaced = [...changed.all('Deployment'), ...changed.all('StatefulSet')].filter(
      (now) => JSON.stringify(podOf(now)) !== JSON.stringify(podOf(trial.one(now.kind, now.metadata.name))),
    );
    expect(names(replaced)).toEqual(['api']);
  });

  test('asks for rights only for features that are on', async () => {
    const rights = ({ objects }) =>
      objects
        .filter(({ rules }) => rules)
        .map(
          ({ metadata, rules: [rule] }) => `${rule.verbs} ${rule.resources} in ${metadata.namespace ?? '*'}`,
        );
    const withTokens = ({ all }) =>
      names(all('Deployment').filter((each) => podOf(each).spec.automountServiceAccountToken));
    const watching = await render({ ...TRIAL, jobWatch: { namespaces: ['team', '*'] } });

    expect([rights(trial), withTokens(trial)]).toEqual([[], []]);
    expect([rights(watching), withTokens(watching)]).toEqual([['list,watch jobs in *'], ['worker']]);
    expect(rights(production)).toEqual(['create tokenreviews in *', 'list,watch jobs in team']);
  });

  test('leaves the replica count to an autoscaler, and has none unless it is asked to', () => {
    const withCount = ({ all }) => names(all('Deployment').filter(({ spec }) => spec.replicas));
    const services = ['api', 'ingest', 'mcp-gateway', 'worker'];

    expect([names(production.all('HorizontalPodAutoscaler')), withCount(production)]).toEqual([services, []]);
    expect([trial.all('HorizontalPodAutoscaler'), withCount(trial)]).toEqual([[], services]);
  });

  test("scales the workers on the backlog of posts that this release's API reports", () => {
    const service = production.one('Service', 'api').metadata.name;
    expect(production.one('HorizontalPodAutoscaler', 'worker').spec.metrics).toEqual([
      {
        type: 'External',
        external: {
          metric: {
            name: 'agent_center_backlog_jobs',
            selector: { matchLabels: { queue: 'posts', service } },
          },
          target: { type: 'AverageValue', averageValue: '50' },
        },
      },
    ]);
  });

  test('leaves the workers to KEDA alone, if it is given a Prometheus', async () => {
    const keda = {
      prometheusUrl: 'http://prometheus:9090',
      metadata: { authModes: 'bearer' },
      authenticationRef: { name: 'mine' },
    };
    const autoscaling = { enabled: true, targetBacklogJobs: 1_000_000, metricLabels: { job: 'feed' }, keda };
    const { one, all } = await render({ ...TRIAL, worker: { autoscaling } });
    const worker = one('Deployment', 'worker');

    expect([all('HorizontalPodAutoscaler'), worker.spec.replicas]).toEqual([[], undefined]);
    expect(one('ScaledObject').spec).toMatchObject({
      scaleTargetRef: { name: worker.metadata.name },
      minReplicaCount: 2,
      maxReplicaCount: 8,
      triggers: [
        {
          type: 'prometheus',
          metadata: {
            serverAddress: keda.prometheusUrl,
            query: expect.stringContaining('{job="feed", queue="posts"}'),
            threshold: '1000000',
            ignoreNullValues: 'false',
            authModes: 'bearer',
          },
          authenticationRef: { name: 'mine' },
        },
      ],
    });
  });

  test('renders with the values of a release that had no autoscaler for the worker', async () => {
    // `helm upgrade --reuse-values` leaves out the defaults that are new, as this null does.
    expect(await template({ ...TRIAL, worker: { autoscaling: null } })).toBe(await template(TRIAL));
  });

  test('runs the stores as their own user, or as the one that it is given', async () => {
    const bundled = { securityContext: { runAsUser: 70, fsGroup: 0 } };
    const { one } = await render({ ...TRIAL, postgres: { ...TRIAL.postgres, bundled } });
    const own = {
      runAsNonRoot: true,
      runAsUser: 999,
      runAsGroup: 999,
      fsGroup: 999,
      fsGroupChangePolicy: 'OnRootMismatch',
      seccompProfile: { type: 'RuntimeDefault' },
    };

    expect(podOf(one('StatefulSet', 'redis')).spec.securityContext).toEqual(own);
    expect(podOf(one('StatefulSet', 'postgres')).spec.securityContext).toEqual({
      ...own,
      ...bundled.securityContext,
    });
  });

  test('names no user or group if the platform assigns them, and still forbids root', async () => {
    const { objects, all, one } = await render({ ...TRIAL, platformAssignsIds: true });
    const pods = [...[...all('Deployment'), ...all('StatefulSet'), one('CronJob')].map(podOf), one('Pod')];

    expect(JSON.stringify(objects)).not.toMatch(/"(runAsUser|runAsGroup|fsGroup)"/);
    expect(pods.map(({ spec }) => spec.securityContext)).toMatchObject(
      Array(8).fill({ runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } }),
    );
  });

  test('lets only their clients reach the bundled stores', () => {
    const clientsOf = (store) =>
      trial.one('NetworkPolicy', store).spec.ingress[0].from[0].podSelector.matchExpressions[0].values;
    const usersOf = (setting) =>
      names([...trial.all('Deployment'), trial.one('CronJob')].filter((each) => envOf(each)[setting]));

    expect(clientsOf('postgres').toSorted()).toEqual(usersOf('DATABASE_URL').toSorted());
    expect(clientsOf('redis').toSorted()).toEqual(usersOf('REDIS_URL').toSorted());
  });

  test('sends each path to its owner, by Ingress and by HTTPRoute', () => {
    const { rules, tls } = production.one('Ingress').spec;
    const route = production.one('HTTPRoute').spec;
    const tables = [
      rules[0].http.paths.map(({ path, pathType, backend }) => [pathType, path, backend.service.name]),
      route.rules.flatMap(({ matches, backendRefs }) =>
        matches.map(({ path }) => [path.type, path.value, backendRefs[0].name]),
      ),
    ];

    for (const table of tables) {
      for (const [path, owner] of OWNERS) {
        const [, , service] = table.find(([type, value]) =>
          type === 'Exact' ? `/feed${path}` === value : `/feed${path}/`.startsWith(`${value}/`),
        );
        expect(service, path).toBe(`agent-center-${owner}`);
      }
    }
    expect(tls).toEqual([{ hosts: ['agents.example.com'], secretName: 'certificate' }]);
    expect(route.hostnames).toEqual(['agents.example.com']);
    expect(route.rules.at(-1).timeouts).toEqual({ request: '0s' });
  });

  test('keeps the names of two long releases short enough, and apart', async () => {
    const [first, second] = await Promise.all(['a', 'b'].map((end) => render(TRIAL, 'x'.repeat(52) + end)));
    expect(Math.max(...first.objects.map(({ metadata }) => metadata.name.length))).toBeLessThanOrEqual(52);
    expect(first.one('CronJob').metadata.name).not.toBe(second.one('CronJob').metadata.name);
  });

  test('names all three passwords when it is given none', async () => {
    await expect(template({})).rejects.toThrow(/auth\.adminPassword.*postgres\.password.*redis\.password/);
  });

  test.each([
    [{ ingres: { enabled: true } }, 'ingres'],
    [{ auth: { adminPassword: 12345 } }, 'adminPassword'],
    [{ auth: { adminPassword: ' \n' } }, 'Set auth.adminPassword'],
    [{ auth: { adminPasswordFrom: { name: 'mine' } } }, 'key'],
    [{ auth: { adminPassword: 'a', adminPasswordFrom: { name: 'a', key: 'b' } } }, 'not both'],
    [{ image: { repository: 'example.com/agent-center:7' } }, 'Put that in image.tag'],
    [{ retention: { schedule: 'every night' } }, 'schedule'],
    [{ worker: { autoscaling: { enabled: true } } }, 'Enable metrics.serviceMonitor'],
    [
      { worker: { autoscaling: { enabled: true, minReplicas: 9 } } },
      'worker.autoscaling.minReplicas is above',
    ],
    [{ worker: { autoscaling: { minReplicas: 0 } } }, 'minReplicas'],
    [{ api: { autoscaling: { enabled: true, minReplicas: 9 } } }, 'above its maxReplicas'],
    [{ publicUrl: 'agents.example.com' }, 'publicUrl is not valid'],
    [{ ingress: { enabled: true } }, 'Set publicUrl'],
    [{ redis: { password: 'a', sentinels: ['one'] } }, 'redis.sentinels needs redis.url'],
    [{ networkPolicy: { egressTo: { postgress: {} } } }, 'postgress'],
    [{ settings: { RETENTION_DAYS: 7 } }, 'Use the values under retention'],
    [{ metrics: { prometheusRule: { without: ['Backlog'] } } }, 'none of AgentCenterIngestDown'],
  ])('refuses %j', async (values, cause) => {
    await expect(template({ ...TRIAL, ...values })).rejects.toThrow(cause);
  });
});
