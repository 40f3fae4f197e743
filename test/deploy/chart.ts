import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { pathOf } from '../support/programs.ts';
import { cleanEnv, ROOT } from '../support/server.ts';
import { run } from './run.ts';

export const CHART = join(ROOT, 'deploy/helm');
export const NAMESPACE = 'feed';

/** The least that it needs. Each password would break an address, a shell or YAML that it was pasted into. */
export const TRIAL = {
  auth: { adminPassword: `it's "admin": $HOME #1` },
  postgres: { password: `p@ss/w:rd?#%41 '$(id)'` },
  redis: { password: `r@d/s "$$x" \\ %zz` },
};

/** Stores of the operator's own, and every feature on. */
export const PRODUCTION = {
  image: { repository: 'registry.example.com:5000/agent-center', tag: '7' },
  publicUrl: 'https://agents.example.com/feed/',
  auth: {
    adminPasswordFrom: { name: 'mine', key: 'admin' },
    oidcClientSecretFrom: { name: 'mine', key: 'oidc' },
  },
  postgres: { urlFrom: { name: 'postgres', key: 'uri' }, caFrom: { name: 'postgres-ca', key: 'ca.crt' } },
  redis: {
    urlFrom: { name: 'redis', key: 'url' },
    passwordFrom: { name: 'redis', key: 'password' },
    caFrom: { name: 'redis', key: 'ca.crt' },
    sentinels: ['one:26379', 'two'],
    sentinelPasswordFrom: { name: 'redis', key: 'sentinel' },
  },
  podIdentity: { namespaces: ['team'] },
  jobWatch: { namespaces: ['team'] },
  ingress: { enabled: true, className: 'nginx', tlsSecretName: 'certificate' },
  httpRoute: { enabled: true, parentRefs: [{ name: 'public' }] },
  ingest: { autoscaling: { enabled: true } },
  worker: { autoscaling: { enabled: true } },
  api: { autoscaling: { enabled: true } },
  mcpGateway: { autoscaling: { enabled: true } },
  pods: {
    labels: { team: 'platform' },
    annotations: { note: 'mine' },
    nodeSelector: { pool: 'apps' },
    tolerations: [{ key: 'apps', operator: 'Exists' }],
    volumes: [{ name: 'scratch', emptyDir: {} }],
    volumeMounts: [{ name: 'scratch', mountPath: '/scratch' }],
  },
  networkPolicy: {
    from: [{ namespaceSelector: { matchLabels: { edge: 'true' } } }],
    restrictEgress: true,
    egressTo: { redis: { to: [{ ipBlock: { cidr: '10.1.0.0/16' } }], ports: [6380] } },
    egress: [{ ports: [{ port: 5432 }] }],
  },
  metrics: {
    serviceMonitor: { enabled: true },
    prometheusRule: { enabled: true },
    dashboard: { enabled: true },
  },
};

/** With no kubeconfig at all, so that no cluster is called. */
export function template(values: object, release = 'agent-center'): Promise<string> {
  const args = ['template', release, CHART, '--namespace', NAMESPACE, '--values', '-'];
  return run(pathOf('helm'), args, { env: cleanEnv({ KUBECONFIG: '/dev/null' }) }, JSON.stringify(values));
}

export async function render(values: object, release?: string) {
  const objects = parseAllDocuments(await template(values, release)).map((document) => document.toJS());
  return {
    objects,
    all: (kind: string) => objects.filter((object) => object.kind === kind),
    one: (kind: string, component = '') =>
      objects.find((object) => object.kind === kind && object.metadata.name.endsWith(component)),
  };
}

/** Each metric of ours that some text names. */
export const metricsIn = (text: string) => [...new Set(text.match(/\b(agent_center|process)_\w+/g))];
