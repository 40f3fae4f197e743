import { expect } from 'vitest';
import { Admin, Caller, Reader } from '../support/actors.ts';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

// No wrong password is sent here: five would lock every other scenario out.

test('signing in sets a cookie that scripts cannot read, for 30 days', async ({ site }) => {
  const { headers } = await new Caller(site).post('/session', { password: site.password }).expect(204);

  const attributes = headers['set-cookie'][0].split('; ');
  expect(attributes).toEqual(expect.arrayContaining(['HttpOnly', 'SameSite=Lax', 'Max-Age=2592000']));
  expect(attributes).not.toContain('Secure');
});

test('a session holds on every replica until it signs out, for good', async ({ admin, site }) => {
  const elsewhere = await Admin.signIn(site);
  const onEveryReplica = (status) => Promise.all(site.apis.map(() => admin.get('/viewers').expect(status)));
  await onEveryReplica(200);

  await admin.delete('/session').expect(204);

  await onEveryReplica(401);
  await elsewhere.get('/viewers').expect(200);
});

test('another site cannot make a change with the cookie', async ({ admin, agent, inbox, site }) => {
  const card = await agent.reports();
  const archive = (caller, origin) =>
    new Reader({ ...site, apis: [site.apis[0]] }, caller.headers)
      .triages(card, 'archive')
      .set('origin', origin);

  for (const origin of ['https://other.example', 'http://127.0.0.1:1', 'null'])
    expectProblem(await archive(admin, origin), 403);
  expect(await inbox.cards()).toHaveLength(1);

  await archive(admin, site.apis[0]).expect(200);
  await archive(inbox, 'https://other.example').expect(200);
});
