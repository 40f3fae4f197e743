import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { lacks } from '../support/programs.ts';
import { ROOT } from '../support/server.ts';
import { render, TRIAL } from './chart.ts';

const COMPONENTS = ['ingest', 'worker', 'api', 'mcp-gateway', 'prune', 'test'];
const NOTHING = Object.fromEntries(COMPONENTS.map((component) => [component, []]));
/** Every policy starts with two rules for DNS and one for the release's own pods. */
const COMMON_RULES = 3;

const block = (cidr: string) => [{ ipBlock: { cidr } }];
const restricted = (values, networkPolicy = {}) =>
  render({ ...TRIAL, ...values, networkPolicy: { restrictEgress: true, ...networkPolicy } });

/** What each component may call outside the release, as "port" or "port at subnet". */
function outside({ one }: Awaited<ReturnType<typeof render>>) {
  const describeRule = ({ ports = [{ port: 'any' }], to = [] }) =>
    ports.map(({ port }) => [port, ...to.map(({ ipBlock }) => ipBlock.cidr)].join(' at '));
  return Object.fromEntries(
    COMPONENTS.map((component) => [
      component,
      one('NetworkPolicy', component).spec.egress.slice(COMMON_RULES).flatMap(describeRule),
    ]),
  );
}

describe.skipIf(lacks('helm')).concurrent('restrictEgress', () => {
  test("opens only DNS, OpenShift's too, and the release itself, if nothing else is used", async () => {
    const release = await restricted({});
    const [dns, openShiftDns, own] = release.one('NetworkPolicy', 'worker').spec.egress;

    expect(outside(release)).toEqual(NOTHING);
    expect([dns, openShiftDns].map(({ ports }) => ports.map(({ port }) => port))).toEqual([
      [53, 53],
      [5353, 5353],
    ]);
    expect(own.to).toMatchObject([
      { podSelector: { matchLabels: { 'app.kubernetes.io/name': 'agent-center' } } },
    ]);
  });

  test('opens each outside service to the pods that call it, on the port of its address', async () => {
    const release = await restricted({
      postgres: { url: 'postgresql://feed:p@ss:1/x@[fd00::5]:25060/feed?sslmode=require\n' },
      redis: { url: 'rediss://:123@mymaster', sentinels: ['one', 'two:26380', 'three'] },
      jobWatch: { namespaces: ['team'] },
      settings: { HTTPS_PROXY: 'proxy:8888', HTTP_PROXY: 'http://proxy/', OIDC_ISSUER: 'https://id:8443/a' },
    });
    const stores = ['25060', '6379', '26379', '26380'];
    const [postgres, ...redis] = stores;

    expect(outside(release)).toEqual({
      ...NOTHING,
      ingest: stores,
      worker: ['443', '6443', postgres, '80', '8888', ...redis],
      api: [postgres, '80', '8888', ...redis, '8443'],
      prune: [postgres],
    });
  });

  test('opens the usual ports of an address that is in a Secret, also with the values of a release', async () => {
    const secret = { name: 'mine', key: 'url' };
    const values = {
      postgres: { urlFrom: secret },
      redis: { urlFrom: secret },
      podIdentity: { namespaces: ['team'] },
      settingsFrom: { HTTPS_PROXY: secret, OIDC_ISSUER: secret },
    };
    // `helm upgrade --reuse-values` leaves out the defaults that are new, as this null does.
    expect(outside(await restricted(values, { egressTo: null }))).toMatchObject({
      ingest: ['443', '6443', '5432', '6379'],
      worker: ['5432', '3128', '8080', '6379'],
      api: ['443', '6443', '5432', '3128', '8080', '6379', '443'],
    });
  });

  test('takes peers and ports for each service, or leaves one out', async () => {
    const egressTo = {
      kubernetes: { to: block('172.16.0.0/28'), ports: [8443] },
      pings: { to: block('192.0.2.0/24') },
      postgres: { enabled: false },
    };
    const values = { postgres: { url: 'postgresql://db/feed' }, jobWatch: { namespaces: ['team'] } };

    expect(outside(await restricted(values, { egressTo }))).toEqual({
      ...NOTHING,
      worker: ['8443 at 172.16.0.0/28', '443 at 192.0.2.0/24'],
      api: ['443 at 192.0.2.0/24'],
    });
  });

  test.each([
    [[{ port: 5432 }], ['5432 at 10.1.0.0/16']],
    [[{ port: 5000, endPort: 6000 }], ['5000 at 10.1.0.0/16']],
    [[{ port: 'postgres' }], ['postgres at 10.1.0.0/16']],
    [undefined, ['any at 10.1.0.0/16']],
    [[{ port: 443 }], ['5432', '443 at 10.1.0.0/16']],
  ])("never widens an operator's rule for the ports %j", async (ports, open) => {
    const egress = [{ to: block('10.1.0.0/16'), ports }];
    const release = await restricted({ postgres: { url: 'postgresql://db/feed' } }, { egress });
    expect(outside(release).prune).toEqual(open);
  });

  test("the manual's example gives the worker a proxy, a way to it, and an authority", async () => {
    const manual = readFileSync(join(ROOT, 'docs/operate/helm.md'), 'utf8');
    const example = parse(/```yaml\n(settings:\n {2}HTTPS_PROXY[^`]+)/.exec(manual)[1]);
    const release = await render({ ...TRIAL, ...example });
    const { containers, volumes } = release.one('Deployment', 'worker').spec.template.spec;
    const [{ env, volumeMounts }] = containers;

    expect(outside(release)).toEqual({
      ...NOTHING,
      worker: ['3128 at 10.0.8.2/32'],
      api: ['3128 at 10.0.8.2/32'],
    });
    expect(env).toContainEqual({ name: 'HTTPS_PROXY', value: 'http://proxy.example.com:3128' });
    expect(env).toContainEqual({ name: 'NODE_EXTRA_CA_CERTS', value: `${volumeMounts[0].mountPath}/ca.crt` });
    expect(volumes).toMatchObject([{ name: volumeMounts[0].name, configMap: {} }]);
  });
});
