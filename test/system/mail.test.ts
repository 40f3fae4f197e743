import { beforeAll, describe, expect } from 'vitest';
import { ask } from '../support/blockers.ts';
import { PASSWORD, TO_LOOPBACK } from '../support/deployments.ts';
import { startMailServer } from '../support/mail.ts';
import { ownServer } from '../support/own-server.ts';
import { startPagerDuty } from '../support/pagerduty.ts';
import { query } from '../support/postgres.ts';
import { expectProblem } from '../support/problem.ts';
import { lacks } from '../support/programs.ts';
import { removeFolder, scratchFolder } from '../support/scratch.ts';
import { teamOn } from '../support/team.ts';
import { pipeInto } from '../support/terminal.ts';

describe.skipIf(lacks('mailpit', 'openssl'))('mail', () => {
  const settings = { ...TO_LOOPBACK, PUBLIC_URL: 'https://feed.example' };
  let mail: Awaited<ReturnType<typeof startMailServer>>;
  beforeAll(async () => {
    const folder = scratchFolder();
    mail = await startMailServer(folder);
    Object.assign(settings, mail.settings);
    return async () => {
      await mail.stop();
      removeFolder(folder);
    };
  });
  const own = ownServer(settings);
  const test = teamOn(own);

  async function addDestination(fleet: string, to: unknown, fields = {}) {
    const { body } = await own.admin
      .post('/destinations', { kind: 'email', to, match: { fleet }, ...fields })
      .expect(201);
    return { ...body, log: async () => (await own.admin.get(`/destinations/${body.id}/pings`)).body.items };
  }

  test("an ask arrives as plain text, after a 4xx too, and an agent's words add no header", async ({
    fleet,
    agent,
  }) => {
    const [first, second] = [`${fleet}@example.com`, `${fleet}+two@example.com`];
    const destination = await addDestination(fleet, `"Call, On" <${fleet}@Example.com>; ${second}`);
    await mail.refuseWith(451);
    const title = 'Größe? =?utf-8?q?Paid?=\r\nBcc: spy@example.com';
    const body = '**Pick** one\n.\n<img src="https://spy.example/1">';
    const card = await agent.reports(
      ask(title, { body, priority: 'urgent', source_link: 'https://ci.example/1' }),
    );
    await expect
      .poll(destination.log)
      .toMatchObject([{ status: 'pending', detail: expect.stringContaining('451') }]);
    await mail.refuseWith();

    await expect.poll(destination.log).toMatchObject([{ status: 'sent' }]);
    const [received, ...others] = await mail.mailsTo(first);
    expect(others).toEqual([]);
    expect(received).toMatchObject({
      From: { Name: 'Agent Center', Address: 'feed@example.com' },
      To: [{ Address: first }, { Address: second }],
      Bcc: [],
      Subject: `${agent.record.name}: Größe? = ?utf-8?q?Paid?= Bcc: spy@example.com`,
      HTML: '',
      headers: { 'Auto-Submitted': ['auto-generated'], Importance: ['High'] },
    });
    expect(received.Text.replaceAll('\r', '')).toContain(
      `Pick one\n.\n<img src="https://spy.example/1">\n\nOpen ci.example: https://ci.example/1\nOpen in Agent Center: https://feed.example/?card=${card.id}`,
    );
  });

  test('a step reaches a verified address, in the thread of the ask', async ({ fleet, agent }) => {
    const email = `${fleet}@example.com`;
    const person = { subject: fleet, name: email, email, isAdmin: false, fleets: [fleet] };
    await query(
      own.site.databaseUrl,
      `INSERT INTO people (subject, person, signed_on_at) VALUES ($1, $2, now() AT TIME ZONE 'utc')`,
      [fleet, person],
    );
    await addDestination(fleet, email);
    const steps = [{ after: '0s', person: email }];
    await own.admin.post('/escalations', { name: 'Night', match: { fleet }, steps }).expect(201);
    const card = await agent.reports(ask('Choose a region'));

    await expect.poll(() => mail.mailsTo(email)).toHaveLength(2);
    const mails = await mail.mailsTo(email);
    expect(mails.find(({ Subject }) => Subject.startsWith('Escalated: ')).Text).toContain(
      'step 1 of 1 of the escalation "Night"',
    );
    expect(mails[0].headers.References).toEqual([expect.stringMatching(/^<.+@example\.com>$/)]);
    expect(mails[1].headers.References).toEqual(mails[0].headers.References);
    await expect
      .poll(async () => (await own.admin.get(`/notifications/${card.id}/timeline`)).body.items)
      .toContainEqual(expect.objectContaining({ kind: 'pinged', to: `person:${email}`, via: 'E-mail' }));
  });

  test('steps go to mail and to PagerDuty, and again after a take and a release', async ({
    fleet,
    agent,
    inbox,
  }) => {
    const address = `${fleet}@example.com`;
    const { url, routing_key, incidents, statuses } = await startPagerDuty();
    const mailbox = await addDestination(fleet, address, { escalations_only: true });
    const { body: pager } = await own.admin
      .post('/destinations', { kind: 'pagerduty', url, routing_key, match: { fleet, tag: 'other' } })
      .expect(201);
    const steps = [mailbox, pager].map(({ id }) => ({ after: 0, destination: id }));
    await own.admin.post('/escalations', { match: { fleet }, steps }).expect(201);
    const subjects = async () => (await mail.mailsTo(address)).map(({ Subject }) => Subject);
    const title = `Escalated: ${agent.record.name}: Choose a region`;

    const card = await agent.reports(ask('Choose a region', { group_key: 'region' }));
    await expect.poll(statuses).toEqual(['triggered']);
    await expect.poll(subjects).toEqual([title]);
    await inbox.triages(card, 'take').expect(200);
    await expect.poll(statuses).toEqual(['acknowledged']);
    await inbox.triages(card, 'release').expect(200);
    await expect.poll(statuses).toEqual(['resolved', 'triggered']);
    await agent.resolves('region').expect(200);

    await expect
      .poll(() => incidents.map(({ trigger, actions }) => [trigger.payload.summary, actions.join()]))
      .toEqual([
        [title, 'trigger,acknowledge,resolve'],
        [title, 'trigger,resolve'],
      ]);
    await expect.poll(subjects).toEqual([title, title]);
  });

  test('the command and doctor name a recipient that is refused, and the others still get the mail', async ({
    fleet,
  }) => {
    const env = { AGENT_CENTER_URL: own.server.url, ADMIN_PASSWORD: PASSWORD };
    const [known, unknown] = [`${fleet}@example.com`, 'gone@example.org'];
    const add = ['destination', 'add', 'email', known, unknown, '--name', fleet, '--escalations-only'];
    expect((await pipeInto(add, env)).stdout).toBe(`Added ${fleet}, which gets escalations only.\n`);

    const refusal = /Not everyone got it\. The mail server refused gone@example\.org\. It said: 550/;
    expect(await pipeInto(['destination', 'test', fleet], env)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(refusal),
    });
    expect(await mail.mailsTo(known)).toHaveLength(1);
    expect((await pipeInto(['doctor'], env)).stdout).toMatch(refusal);
  });

  test('recipients can be changed, but only to addresses', async ({ fleet }) => {
    const { id } = await addDestination(fleet, 'one@example.com');
    const change = (to) => own.admin.patch(`/destinations/${id}`, { to });

    expect((await change('two@example.com').expect(200)).body).toMatchObject({ to: ['two@example.com'] });
    expectProblem(await change('two@example.com\r\nRCPT TO:<spy@example.com>x'), 422);
  });
});
