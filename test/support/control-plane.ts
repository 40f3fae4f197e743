import { execFile } from 'node:child_process';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { makeCertificate } from './certificates.ts';
import { Child } from './child.ts';
import { eventually } from './eventually.ts';
import { reservePort } from './ports.ts';
import { pathOf, type Program } from './programs.ts';
import { removeFolder, scratchFolder, unique } from './scratch.ts';

/** For `lacks`. */
export const CONTROL_PLANE: Program[] = [
  'etcd',
  'kube-apiserver',
  'kube-controller-manager',
  'kubectl',
  'openssl',
];

/** With an empty environment, so that no ETCD_*, KUBERNETES_* or proxy variable can redirect it. */
function program(name: Program, flags: Record<string, string | number>, isReady): Child {
  const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
  const child = new Child(pathOf(name), args, { env: {} }, async () => isReady(child));
  return child;
}

/**
 * An empty cluster on loopback. It has no scheduler and no kubelet, so Pods are admitted and stay Pending.
 * `controllers` is true for the usual ones, or names the few that a test needs.
 */
export async function startControlPlane({ controllers = true }: { controllers?: true | string[] } = {}) {
  const folder = scratchFolder();
  const save = (name: string, content: string) => {
    writeFileSync(join(folder, name), content, { mode: 0o600 });
    return join(folder, name);
  };
  const [url, etcdUrl, peerUrl] = await Promise.all(
    ['https', 'http', 'http'].map(async (scheme) => `${scheme}://127.0.0.1:${await reservePort()}`),
  );
  const tls = await makeCertificate(folder);
  const ca = readFileSync(tls.cert);
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const signingKey = save('accounts.key', privateKey.export({ type: 'sec1', format: 'pem' }) as string);
  const adminToken = randomBytes(24).toString('hex');

  function kubeconfigWith(token: string): string {
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'test',
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
      users: [{ name: 'test', user: { token } }],
      clusters: [{ name: 'test', cluster: { server: url, 'certificate-authority': tls.cert } }],
    };
    return save(unique('kubeconfig'), JSON.stringify(config));
  }
  const kubeconfig = kubeconfigWith(adminToken);
  /** For helm and kubectl: they find this cluster, and no other. */
  const env = { PATH: process.env.PATH, HOME: folder, KUBECONFIG: kubeconfig, KUBERC: 'off' };

  /** Calls the API server as its administrator, which is far quicker than kubectl. PATCH merges. */
  function api(method: string, path: string, body?: object): Promise<any> {
    const headers = {
      authorization: `Bearer ${adminToken}`,
      'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
    };
    return new Promise((resolve, reject) => {
      request(url + path, { method, headers, ca }, (res) =>
        text(res).then((reply) => {
          if (res.statusCode >= 300) reject(new Error(`${method} ${path}: ${res.statusCode} ${reply}`));
          else resolve(res.headers['content-type']?.includes('json') ? JSON.parse(reply) : reply);
        }, reject),
      )
        .on('error', reject)
        .end(body && JSON.stringify(body));
    });
  }

  /** Resolves with what it printed, and rejects if it fails. */
  function kubectl(args: string[], input = ''): Promise<string> {
    return new Promise((resolve, reject) => {
      execFile(pathOf('kubectl'), ['--kubeconfig', kubeconfig, ...args], { env }, (error, stdout) =>
        error ? reject(error) : resolve(stdout),
      )
        .stdin.on('error', () => undefined)
        .end(input);
    });
  }

  /** What a pod of this ServiceAccount would find in its token file. */
  async function tokenFor(namespace: string, account: string, audience?: string): Promise<string> {
    const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${account}/token`;
    return (await api('POST', path, { spec: { audiences: audience ? [audience] : [] } })).status.token;
  }

  /** Ends the Job's Pods as a kubelet would, until the real controller has ended the Job. */
  function finishJob(namespace: string, job: string, phase: 'Failed' | 'Succeeded') {
    const pods = `/api/v1/namespaces/${namespace}/pods`;
    return eventually(async () => {
      const { items } = await api('GET', `${pods}?labelSelector=job-name%3D${job}`);
      for (const { metadata, status } of items) {
        if (status.phase === 'Pending')
          await api('PATCH', `${pods}/${metadata.name}/status`, { status: { phase } });
      }
      const found = await api('GET', `/apis/batch/v1/namespaces/${namespace}/jobs/${job}`);
      if (!found.status.conditions?.some(({ type }) => type === 'Failed' || type === 'Complete'))
        throw new Error(`The Job ${job} has not ended`);
      return found;
    });
  }

  const etcd = program(
    'etcd',
    {
      'data-dir': join(folder, 'etcd'),
      'unsafe-no-fsync': 'true',
      'listen-client-urls': etcdUrl,
      'advertise-client-urls': etcdUrl,
      'listen-peer-urls': peerUrl,
      'initial-advertise-peer-urls': peerUrl,
      'initial-cluster': `default=${peerUrl}`,
    },
    ({ output }) => output.includes('ready to serve client requests'),
  );
  const apiServer = program(
    'kube-apiserver',
    {
      'etcd-servers': etcdUrl,
      'bind-address': '127.0.0.1',
      'secure-port': new URL(url).port,
      // The reconciler refuses a loopback address.
      'advertise-address': '127.0.0.1',
      'endpoint-reconciler-type': 'none',
      'tls-cert-file': tls.cert,
      'tls-private-key-file': tls.key,
      'token-auth-file': save('tokens.csv', `${adminToken},admin,admin,system:masters\n`),
      'authorization-mode': 'RBAC',
      // Only a name inside tokens: nothing connects to it.
      'service-account-issuer': 'https://kubernetes.default.svc',
      'service-account-key-file': signingKey,
      'service-account-signing-key-file': signingKey,
      'service-cluster-ip-range': '10.96.0.0/16',
    },
    () => api('GET', '/readyz'),
  );
  const controllerManager = program(
    'kube-controller-manager',
    {
      kubeconfig,
      controllers: controllers === true ? '*' : ['serviceaccount-controller', ...controllers].join(),
      'secure-port': 0,
      'leader-elect': 'false',
      'root-ca-file': tls.cert,
      'service-account-private-key-file': signingKey,
      // The default one would be made outside the folder.
      'flex-volume-plugin-dir': join(folder, 'flex'),
    },
    () => api('GET', '/api/v1/namespaces/default/serviceaccounts/default'),
  );

  const programs = [etcd, apiServer, controllerManager];
  async function destroy() {
    await Promise.all(programs.map((child) => child.stop('SIGKILL')));
    removeFolder(folder);
  }
  try {
    for (const child of programs) await child.start();
  } catch (error) {
    await destroy();
    throw error;
  }

  return {
    url,
    folder,
    kubeconfig,
    env,
    apiServer,
    api,
    kubectl,
    tokenFor,
    /** A kubeconfig with the rights of this ServiceAccount alone. */
    kubeconfigFor: async (namespace: string, account: string) =>
      kubeconfigWith(await tokenFor(namespace, account)),
    finishJob,
    destroy,
  };
}

export type ControlPlane = Awaited<ReturnType<typeof startControlPlane>>;
