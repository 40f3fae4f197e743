import { describe, expect } from 'vitest';
import { Reader } from '../support/actors.ts';
import { axeFindings, test as base } from '../support/browser.ts';
import { startCluster } from '../support/deployments.ts';
import { CLIENT, startIdentityProvider } from '../support/identity-provider.ts';
import { reservePort } from '../support/ports.ts';
import { lacks } from '../support/programs.ts';
import { deviceOf } from '../support/receiver.ts';
import { ask, inboxOf } from './inbox-page.ts';

const ACCOUNTS: Record<string, object> = {
  'on-call': { groups: ['checkout'] },
  operator: { groups: ['sre'] },
  visitor: { groups: ['sales'] },
};

const test = base.extend<{ deployment: any; signOn: any }>({
  deployment: [
    async ({}, use) => {
      const port = await reservePort();
      const settings = {
        ...CLIENT,
        OIDC_ISSUER: `http://127.0.0.1:${port}`,
        OIDC_ADMIN_GROUPS: 'sre',
        OIDC_READER_GROUPS: 'checkout=payments',
        ALLOW_PRIVATE_DESTINATIONS: 'true',
      };
      const cluster = await startCluster({ settings, replicas: 1, gateway: false });
      const provider = await startIdentityProvider(
        port,
        [`${cluster.site.apis[0]}/api/v1/sso/callback`],
        ACCOUNTS,
      );
      await use({ ...cluster, server: cluster.apis[0], provider });
      provider.destroy();
      await cluster.destroy();
    },
    { scope: 'file' },
  ],
  signOn: ({ visit, deployment }, use) =>
    use(async (account, path = '/') => {
      const page = await visit(path, {
        signedIn: false,
        expectedErrors: new RegExp(`status of 401|${deployment.provider.issuer}`),
      });
      await page.getByRole('button', { name: 'Continue with single sign-on' }).click();
      await page.getByLabel('Account').fill(account);
      await page.getByRole('button', { name: 'Go on' }).click();
      return page;
    }),
});

describe.skipIf(lacks('chromium', 'postgres', 'redis-server'))('single sign-on', () => {
  test("a reader sees its group's fleet, and what it does is in its name for an admin to read", async ({
    signOn,
    admin,
    deployment,
  }) => {
    await (await admin.addAgent({ fleet: 'search' })).reports(ask('Reindex?'));
    const card = await (await admin.addAgent({ fleet: 'payments' })).reports(ask('Refund?'));

    const page = await signOn('on-call', '/all');
    const inbox = inboxOf(page);
    await inbox.shows('Refund?');
    expect(page.url()).toBe(`${deployment.server.url}/all`);
    expect(await inbox.nav('Audit log').count()).toBe(0);
    await inbox.press('j', 'u', 'm');
    await inbox.button('Add rule').click();
    await inbox.says('Rule added');
    expect((await admin.get(`/notifications/${card.id}`)).body.triaged_by).toBe(
      'person:on-call@example.test',
    );
    const forged = await page.request.post(`${deployment.server.url}/api/v1/notifications/read-all`, {
      headers: { origin: 'https://other.example' },
    });
    expect(forged.status()).toBe(403);

    const audit = await signOn('operator', '/audit');
    await audit
      .getByRole('listitem')
      .filter({ hasText: /on-call@example.test\s*added the rule/ })
      .waitFor();
    expect(await axeFindings(audit)).toEqual([]);

    await inbox.button('Settings').click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await inbox.button('Continue with single sign-on').waitFor();
  });

  test('someone in no mapped group, or who cancels, is told so and gets no session', async ({ signOn }) => {
    for (const [account, words] of [
      ['visitor', 'None of your groups'],
      ['', 'was cancelled'],
    ]) {
      const page = await signOn(account);
      await page.getByRole('alert').getByText(words).waitFor();
      expect((await page.context().cookies()).filter(({ name }) => name.startsWith('agent_center'))).toEqual(
        [],
      );
    }
  });

  test('a person keeps their devices when the provider leaves their groups out, and loses them and their sessions on leaving the group', async ({
    signOn,
    admin,
    deployment,
  }) => {
    ACCOUNTS.mover = { groups: ['checkout'] };
    const page = await signOn('mover');
    await inboxOf(page).button('Settings').waitFor();
    const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
    const reader = new Reader(deployment.site, { cookie });
    await deviceOf(reader);

    for (const [claims, words, devices, status] of [
      [{ hasgroups: true }, 'too many groups', 1, 200],
      [{ groups: [] }, 'None of your groups', 0, 401],
    ] as const) {
      ACCOUNTS.mover = claims;
      await (await signOn('mover')).getByRole('alert').getByText(words).waitFor();
      const { items } = (await admin.get('/people')).body;
      expect(items.find(({ name }) => name === 'person:mover@example.test').devices).toHaveLength(devices);
      await reader.get('/devices').expect(status);
    }
  });

  test('a sign-on leads only into the dashboard, and only the browser that began one can finish it', async ({
    deployment: { server },
  }) => {
    const go = (path) => fetch(`${server.url}/api/v1/sso/${path}`, { redirect: 'manual' });
    for (const next of [
      '//other.example',
      '/\\other.example',
      'https://other.example',
      '/\t/other.example',
    ]) {
      const { headers } = await go(`start?${new URLSearchParams({ next })}`);
      expect(decodeURIComponent(headers.get('set-cookie'))).toContain('"next":"/"');
    }
    expect((await go('callback?code=stolen&state=any')).headers.get('location')).toBe('/?sso=refused');
  });
});
