import { createHmac, randomUUID } from 'node:crypto';
import supertest from 'supertest';
import { expect } from 'vitest';
import { expectProblem } from '../../support/problem.ts';
import { test as scenario } from '../../support/scenario.ts';

const repository = { full_name: 'acme/shop', default_branch: 'main' };

const test = scenario.extend<{ github: any }>({
  github: async ({ site, admin, agent }, use) => {
    const { body: hook } = await admin.post(`/agents/${agent.record.slug}/signing-secret`).expect(200);
    await use((event, payload, { delivery = randomUUID(), secret = hook.secret, form = false } = {}) => {
      const json = JSON.stringify({ repository, ...payload });
      const body = form ? new URLSearchParams({ payload: json }).toString() : json;
      return supertest(site.ingests[0])
        .post(hook.path)
        .type(form ? 'form' : 'json')
        .set({ 'x-github-event': event, 'x-github-delivery': delivery })
        .set('x-hub-signature-256', `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`)
        .send(body);
    });
  },
});

const run = (conclusion, hour, more = {}) => ({
  action: 'completed',
  workflow_run: {
    id: hour,
    workflow_id: 9,
    name: 'Tests',
    head_branch: 'main',
    run_attempt: 1,
    conclusion,
    created_at: `2026-05-04T${hour}:00:00Z`,
    html_url: `https://github.example/runs/${hour}`,
    ...more,
  },
});

const pull = (action, hour, more = {}) => ({
  action,
  pull_request: { number: 12, title: 'Añadir pagos', updated_at: `2026-05-04T${hour}:00:00Z`, ...more },
});
const awaiting = (...logins) => ({ requested_reviewers: logins.map((login) => ({ login })) });
const review = (state, hour, more = {}) => ({
  ...pull(state === 'dismissed' ? state : 'submitted', hour, more),
  review: { state, user: { login: 'first' }, submitted_at: `2026-05-04T${hour}:00:00Z` },
});

test('a red workflow is an ask until it is green again', async ({ github, inbox }) => {
  const delivery = randomUUID();
  await github('workflow_run', run('failure', 10), { delivery }).expect(200, { accepted: 1 });
  await github('workflow_run', run('failure', 10), { delivery }).expect(200);
  await github('workflow_run', run('cancelled', 11)).expect(200, { accepted: 0 });
  expect(await inbox.cards()).toMatchObject([
    { title: 'Tests failed on main in acme/shop', category: 'attention', occurrences: 1 },
  ]);

  await github('workflow_run', run('success', 10, { run_attempt: 2 }));
  expect(await inbox.cards()).toEqual([]);
});

test("neither an older commit's success nor a fork's clears it", async ({ github, inbox }) => {
  await github('workflow_run', run('failure', 11));
  await github('workflow_run', run('success', 10));
  await github('workflow_run', run('success', 12, { head_repository: { full_name: 'fork/shop' } }));
  expect(await inbox.cards()).toHaveLength(1);
});

test('a pull request asks while it waits for a reviewer, and ends when it is merged', async ({
  github,
  inbox,
}) => {
  await github('pull_request', pull('opened', 10), { form: true }).expect(200);
  expect(await inbox.cards()).toMatchObject([{ title: 'acme/shop#12: Añadir pagos', category: 'activity' }]);
  await github('pull_request', pull('review_requested', 11, { requested_reviewers: [{ login: 'someone' }] }));
  expect(await inbox.cards()).toMatchObject([{ category: 'attention', occurrences: 2 }]);
  await github('pull_request', pull('closed', 12, { merged: true }));
  expect(await inbox.cards()).toEqual([]);
});

test.for(['approved', 'changes_requested'])(
  'the last review that was wanted ends the ask, until another is wanted (%s)',
  async (state, { github, inbox }) => {
    await github('pull_request', pull('review_requested', 10, awaiting('first')));
    await github('pull_request_review', review(state, 12, awaiting('first'))).expect(200, { accepted: 1 });
    await github('pull_request', pull('review_requested', 11, awaiting('first')));
    expect(await inbox.cards()).toEqual([]);

    await github('pull_request', pull('review_requested', 13, awaiting('first')));
    await github('pull_request_review', review(state, 12));
    expect(await inbox.cards()).toMatchObject([{ category: 'attention' }]);
  },
);

test('the ask outlasts a comment, and an approval while others are to review', async ({ github, inbox }) => {
  await github('pull_request', pull('review_requested', 10, awaiting('first')));
  for (const payload of [
    review('commented', 11),
    review('approved', 12, awaiting('second')),
    review('approved', 13, { requested_teams: [{ slug: 'security' }] }),
    { ...review('approved', 14), action: 'edited' },
  ])
    await github('pull_request_review', payload).expect(200, { accepted: 0 });
  expect(await inbox.cards()).toMatchObject([{ category: 'attention', occurrences: 1 }]);
});

test('a dismissed review asks again, unless the pull request is closed', async ({ github, inbox }) => {
  await github('pull_request_review', review('approved', 10));
  await github('pull_request_review', review('dismissed', 11));
  expect(await inbox.cards()).toMatchObject([{ title: 'acme/shop#12: Añadir pagos', category: 'attention' }]);

  await github('pull_request', pull('closed', 12));
  await github('pull_request_review', review('dismissed', 13, { state: 'closed' }));
  expect(await inbox.cards()).toEqual([]);
});

test('removing the last reviewer ends the ask, and replacing one does not', async ({ github, inbox }) => {
  await github('pull_request', pull('review_requested', 10, awaiting('second')));
  await github('pull_request', pull('review_request_removed', 10));
  await github('pull_request', pull('review_request_removed', 11, awaiting('second')));
  expect(await inbox.cards()).toMatchObject([{ category: 'attention' }]);

  await github('pull_request', pull('review_request_removed', 12));
  expect(await inbox.cards()).toEqual([]);
});

test('an event that arrives late, or in the same second, does not end an ask', async ({ github, inbox }) => {
  await github('pull_request', pull('review_requested', 11, awaiting('second')));
  await github('pull_request', pull('opened', 10));
  await github('pull_request', pull('ready_for_review', 11));
  await github('pull_request_review', review('approved', 11));
  expect(await inbox.cards()).toMatchObject([{ category: 'attention', occurrences: 1 }]);
});

test('a request that arrives late does not make an ask of a draft', async ({ github, inbox }) => {
  const delivery = randomUUID();
  await github('pull_request', pull('converted_to_draft', 11, { draft: true }), { delivery });
  await github('pull_request', pull('converted_to_draft', 11, { draft: true }), { delivery });
  await github('pull_request', pull('review_requested', 10, awaiting('first')));
  expect(await inbox.cards()).toMatchObject([{ category: 'activity', occurrences: 1 }]);
});

test('an issue is activity until it is closed', async ({ github, inbox }) => {
  const issue = { number: 3, title: 'Slow', body: 'x'.repeat(1_500_000), labels: [{ name: 'bug' }] };
  await github('issues', { action: 'opened', issue }).expect(200);
  expect(await inbox.cards()).toMatchObject([{ category: 'activity', tags: ['acme/shop', 'bug'] }]);
  await github('issues', { action: 'closed', issue });
  expect(await inbox.cards()).toEqual([]);
});

test('only the current secret of a living agent signs', async ({ github, admin, agent }) => {
  await github('ping', { zen: 'Hello' }).expect(200, { accepted: 0 });
  expectProblem(await github('ping', {}, { secret: agent.record.token }), 401);

  const { secret } = (await admin.post(`/agents/${agent.record.slug}/signing-secret`)).body;
  await expect.poll(async () => (await github('ping', {})).status).toBe(401);
  await github('ping', {}, { secret }).expect(200);

  await admin.delete(`/agents/${agent.record.slug}`);
  await expect.poll(async () => (await github('ping', {}, { secret })).status).toBe(401);
});
