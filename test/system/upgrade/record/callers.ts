import { CLIENT, cookiesOf, signOn, startIdentityProvider } from '../../../support/identity-provider.ts';
import type { Recorder } from './recorder.ts';

const PASSWORD = 'the password of the recording';

/** The issuer is part of every stored session's hash. Only a new sign-on calls it, and the test makes none. */
export function accessSettings(issuerPort: number): Record<string, string> {
  return {
    ...CLIENT,
    ADMIN_PASSWORD: PASSWORD,
    OIDC_ISSUER: `http://127.0.0.1:${issuerPort}`,
    OIDC_ADMIN_GROUPS: 'sre',
    OIDC_READER_GROUPS: 'checkout=payments',
  };
}

function signIn(url: string, password: string): Promise<Response> {
  const headers = { 'content-type': 'application/json' };
  return fetch(`${url}/api/v1/session`, { method: 'POST', headers, body: JSON.stringify({ password }) });
}

const AGENTS = {
  builder: {
    fleet: 'payments',
    emit: ['prod.*', 'ci'],
    listen: ['prod.*', 'ci', 'feed.payments'],
    instruct: ['prod.*'],
  },
  reviewer: { fleet: 'payments', emit: ['prod.*'], listen: ['prod.*'] },
  deployer: { fleet: 'payments', expect_again_in: '30d' },
  translator: { name: 'Translator 翻訳', fleet: 'données' },
  monitor: {},
  sleeper: {},
  retired: {},
  queuer: { fleet: 'backlog', emit: ['backlog'], listen: ['backlog'] },
};

/** Adds every kind of caller, each under the name by which the rest of the recording calls it. */
export async function addCallers(release: Recorder, issuerPort: number): Promise<void> {
  const { url, credentials } = release;
  credentials.admin = { cookie: cookiesOf(await signIn(url, PASSWORD)).join('; ') };
  await signIn(url, 'a wrong password');

  const accounts = { 'on-call': { groups: ['checkout'] }, operator: { groups: ['sre'] } };
  const provider = await startIdentityProvider(issuerPort, [`${url}/api/v1/sso/callback`], accounts);
  try {
    for (const account of Object.keys(accounts))
      credentials[account] = { cookie: await signOn(url, account) };
  } finally {
    provider.destroy();
  }

  async function issue(name: string, request: string, body?: object): Promise<void> {
    credentials[name] = { authorization: `Bearer ${(await release.call('admin', request, body)).token}` };
  }
  for (const [name, fields] of Object.entries(AGENTS)) await issue(name, 'POST /agents', { name, ...fields });
  await issue('wallboard', 'POST /viewers', { label: 'wallboard' });
  await issue('payments-viewer', 'POST /viewers', { label: 'payments-viewer', fleets: ['payments'] });
  await issue('revoked-viewer', 'POST /viewers', { label: 'revoked-viewer' });
  await release.call('admin', 'DELETE /viewers/revoked-viewer');

  credentials['replaced-token'] = credentials.reviewer ?? {};
  await issue('reviewer', 'POST /agents/reviewer/token');
  await release.call('operator', 'PATCH /agents/monitor/grants', { listen: ['ci'] });
}
