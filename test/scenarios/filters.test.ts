import { compareCards, feedFields, fields, filterMatcherOf } from '@agent-center/contracts';
import { expect } from 'vitest';
import { inAnHour, titles } from '../support/cards.ts';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

/** The dashboard places live cards without asking the server, so it has to reach the server's answer. */
async function expectListed(inbox, sent, expected) {
  const everyState = await Promise.all(
    [{}, { snoozed: true }, { archived: true }].map((state) => inbox.cards(state)),
  );
  const { order, ...filter } = fields(feedFields).parse(sent);
  const predicted = everyState
    .flat()
    .filter(filterMatcherOf(filter))
    .sort((a, b) => compareCards(a, b, order));

  expect(titles(await inbox.cards(sent)), JSON.stringify(sent)).toEqual(expected);
  expect(titles(predicted), JSON.stringify(sent)).toEqual(expected);
}

test('each filter narrows the feed, and they combine', async ({ admin, agent, fleet, inbox }) => {
  const other = await admin.addAgent({ fleet });
  const post = (title, fields = {}, sender = agent) => sender.reports({ title, group_key: title, ...fields });
  await post('ask', { category: 'attention', priority: 'high', tags: ['one', 'Épée'] });
  await post('deploy', { type: 'deploy.done', source_app: 'ci', priority: 'high' }, other);
  await inbox.triages(await post('read'), 'read');
  await inbox.triages(await post('snoozed'), 'snooze', { until: inAnHour() });
  await inbox.triages(await post('archived'), 'archive');

  for (const [filter, expected] of [
    [{}, ['read', 'deploy', 'ask']],
    [{ category: '', q: '', agent: '' }, ['read', 'deploy', 'ask']],
    [{ fleet }, ['read', 'deploy', 'ask']],
    [{ order: 'priority' }, ['deploy', 'ask', 'read']],
    [{ category: 'attention' }, ['ask']],
    [{ type: 'deploy.done' }, ['deploy']],
    [{ type: 'deploy.*' }, []],
    [{ agent: other.record.slug }, ['deploy']],
    [{ agent: 'nobody-at-all' }, []],
    [{ source_app: 'ci' }, ['deploy']],
    [{ priority: 'high' }, ['deploy', 'ask']],
    [{ tag: 'éPÉE' }, ['ask']],
    [{ unread: true }, ['deploy', 'ask']],
    [{ unread: '1' }, ['deploy', 'ask']],
    [{ archived: 'True' }, ['archived']],
    [{ snoozed: true }, ['snoozed']],
    [{ order: 'oldest' }, ['ask', 'deploy', 'read']],
    [{ state: 'ALL', since: '1h' }, ['archived', 'snoozed', 'read', 'deploy', 'ask']],
    [{ state: 'archived, snoozed', order: 'oldest' }, ['snoozed', 'archived']],
    [{ state: ['open', 'archived'], time: 'archived_at', since: 'yesterday' }, ['archived']],
    [{ state: 'all', time: 'waiting_since', until: '2999-01' }, ['ask']],
    [{ state: 'all', until: '1h' }, []],
    [{ priority: 'high', category: 'activity', q: 'dep' }, ['deploy']],
    [{ tag: 'one', source_app: 'ci' }, []],
  ]) {
    await expectListed(inbox, filter, expected);
  }
});

test('a search finds any part of a title, body or group key, as plain text', async ({ agent, inbox }) => {
  await agent.reports({ group_key: 'a', title: 'Disk 100% full' });
  await agent.reports({ group_key: 'b', title: 'Body', body: 'Нужен ПАРОЛЬ for C:\\temp, 部署失败' });
  await agent.reports({ group_key: 'shop/pr_12', title: 'Key' });

  for (const [q, expected] of [
    ['ISK 1', ['Disk 100% full']],
    ['%', ['Disk 100% full']],
    ['пароль', ['Body']],
    ['失败', ['Body']],
    [':\\t', ['Body']],
    ['SHOP/', ['Key']],
    ['_', ['Key']],
    ['d_sk', []],
    ['disk%full', []],
    ["' OR 1=1 --", []],
  ]) {
    await expectListed(inbox, { q }, expected);
  }
  expectProblem(await inbox.get('/notifications', { q: 'x'.repeat(201) }), 422, 'q');
});

test('a search sees only the latest words', async ({ agent, inbox }) => {
  await agent.reports({ title: 'Walrus' });
  await agent.reports({ title: 'Penguin' });

  expect(await inbox.cards({ q: 'walrus' })).toEqual([]);
  expect(await inbox.cards({ q: 'penguin' })).toHaveLength(1);
});
