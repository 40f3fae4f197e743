import { expect, test } from 'vitest';
import { textOfAlert } from './alert-text.ts';

const titleOf = (labels, summary = '', common = {}) =>
  textOfAlert(
    { labels: { alertname: 'A', severity: 'warning', ...labels }, annotations: { summary } },
    common,
  ).title;

/** What the Prometheus Operator adds to each metric of a target that does not have these labels itself. */
const scrapedFrom = (job: string, instance = '10.42.0.7:8080') => ({
  job,
  instance,
  container: job,
  endpoint: 'http',
  namespace: 'monitoring',
  pod: `stack-${job}-5c6d`,
  service: `stack-${job}`,
  prometheus: 'monitoring/stack',
});
const STATE = { ...scrapedFrom('kube-state-metrics'), namespace: 'shop' };
const KUBELET = {
  job: 'kubelet',
  instance: '10.0.0.4:10250',
  endpoint: 'https-metrics',
  metrics_path: '/metrics',
  service: 'stack-kubelet',
  node: 'node-4',
};

test.for([
  [
    'a pod that crashes',
    { ...STATE, pod: 'cart-7d9f', container: 'app', uid: '0b1c', reason: 'CrashLoopBackOff' },
    'shop/cart-7d9f, container=app, reason=CrashLoopBackOff',
  ],
  [
    "an exporter's pod that crashes",
    { ...STATE, pod: 'node-exporter-x', container: '' },
    'shop/node-exporter-x',
  ],
  ['a Deployment', { ...STATE, deployment: 'cart' }, 'shop/cart'],
  ['a Job', { ...STATE, job_name: 'backup-291', condition: 'true' }, 'shop/backup-291, condition=true'],
  ['a quota', { ...STATE, resourcequota: 'compute', resource: 'cpu' }, 'shop/compute, resource=cpu'],
  ['an object of another kind', { ...STATE, ingress: 'front' }, 'shop, ingress=front'],
  ['a node', { ...scrapedFrom('kube-state-metrics'), node: 'node-4' }, 'node-4'],
  ['a claim', { ...KUBELET, namespace: 'shop', persistentvolumeclaim: 'data' }, 'shop/data, node=node-4'],
  [
    'a file system',
    { ...scrapedFrom('node-exporter', 'node-4'), device: '/dev/sda1', mountpoint: '/var' },
    'node-4, device=/dev/sda1, mountpoint=/var',
  ],
  [
    'a pod with an exporter beside it',
    { job: 'postgres-exporter', instance: '10.42.0.9:9187', namespace: 'shop', pod: 'db-0' },
    'shop/db-0',
  ],
  ['a probe', { job: 'blackbox', instance: 'https://shop.example/' }, 'https://shop.example/'],
  [
    'a probe by a pod that is not known as an exporter',
    { job: 'probes', instance: 'https://shop.example/', namespace: 'ops', pod: 'blackbox-1' },
    'ops/blackbox-1, instance=https://shop.example/',
  ],
  [
    'a machine in a deployment',
    { deployment: 'prod', instance: '10.0.0.1:9100' },
    '10.0.0.1:9100, deployment=prod',
  ],
  [
    'one of the servers on a machine',
    { node: 'db', instance: '10.0.0.1:6380' },
    'db, instance=10.0.0.1:6380',
  ],
  ['a service behind a gateway', { instance: 'edge:9090', service: 'cart' }, 'edge:9090, service=cart'],
  ['a path', { namespace: 'shop', pod: 'cart-1', endpoint: '/pay' }, 'shop/cart-1, endpoint=/pay'],
  ['a Service in one namespace', { job: 'cart', namespace: 'shop', service: 'cart' }, 'cart, namespace=shop'],
  ['a queue in one cluster', { cluster: 'eu', queue: 'mail', team: 'core' }, 'cluster=eu, queue=mail'],
  ['a job', { job: 'billing', __alert_rule_uid__: 'x' }, 'billing'],
] as const)('the title names %s', ([, labels, subject]) => {
  expect(titleOf(labels)).toBe(`A (${subject})`);
});

test.for([
  [{ instance: 'db-1' }, 'db-1 is down.', ''],
  [{ instance: 'db-1:9100', mountpoint: '/' }, 'No room in "/" on db-1:9100.', ''],
  [{ namespace: 'shop', pod: 'cart-1' }, 'Pod shop/cart-1 restarts', ''],
  [{ site: 'New York' }, 'New York is offline', ''],
  [{ instance: 'db-1' }, 'It lags behind db-10', ' (db-1)'],
  [{ instance: 'db' }, 'The mongodb is down', ' (db)'],
] as const)('%j is not said twice in "%s"', ([labels, summary, end]) => {
  expect(titleOf(labels, summary)).toBe(`A: ${summary}${end}`);
});

test('of many labels, those that differ within the group come first', () => {
  const common = { a: '1', b: '2', c: '3', d: '4' };
  expect(titleOf({ ...common, shard: '7' }, '', common)).toBe('A (shard=7, a=1, b=2, c=3)');
});

test('a long summary leaves room for the target', () => {
  const title = titleOf({ instance: 'db-1' }, 'word '.repeat(100));
  expect(title).toHaveLength(300);
  expect(title).toMatch(/… \(db-1\)$/);
});

const GRAFANA = { rulename: 'High CPU', datasource_uid: 'P18', ref_id: 'A', grafana_folder: 'Shop' };

test("Grafana's alert about missing data names its rule, and does not claim what the rule would", () => {
  const annotations = { summary: 'CPU is over 90%', description: 'Add a replica.' };
  expect(textOfAlert({ labels: { ...GRAFANA, alertname: 'DatasourceNoData' }, annotations }, {})).toEqual({
    title: 'DatasourceNoData: High CPU (grafana_folder=Shop)',
    body: 'CPU is over 90%\n\nAdd a replica.',
  });
});

test.for([
  [{ ...GRAFANA, alertname: 'DatasourceError' }, 'DatasourceError: High CPU (grafana_folder=Shop)'],
  // A rule can be set to fire under its own name when its query fails.
  [{ alertname: 'High CPU' }, 'High CPU'],
] as const)("Grafana's error comes first in the body (%#)", ([labels, title]) => {
  const annotations = {
    Error: 'failed to execute query A: connection refused',
    description: 'Add a replica.',
  };
  expect(textOfAlert({ labels, annotations }, {})).toEqual({
    title,
    body: `${annotations.Error}\n\nAdd a replica.`,
  });
});
