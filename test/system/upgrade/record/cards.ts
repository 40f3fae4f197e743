import { createHmac } from 'node:crypto';
import type { Recorder } from './recorder.ts';
import { DAY, minute } from './timeline.ts';

/** Posts with no group key: a title, a later title that folds into it, and the category of both. */
const KEYLESS = [
  [
    'Nightly export of 1,204 rows took 38s on Monday',
    'Nightly export of 990 rows took 41s on Tuesday',
    'activity',
  ],
  [
    "Couldn't publish v1.2.3-beta to https://registry.example/a",
    'COULDN’T publish v2.0.0 to www.registry.example/b',
    'activity',
  ],
  ['Approve PR #12 for SHOP-7 by 3 March', 'Approve PR #12 for SHOP-7 by 4 April', 'attention'],
  ['Re-index of user_events.by_day is done', 're index of user events by day is done', 'activity'],
  [
    'one two three four five six seven eight nine ten eleven twelve thirteen',
    'one two three four five six seven eight nine ten eleven twelve fourteen',
    'activity',
  ],
  ['Échec de la sauvegarde nº 4 à Zürich', 'ÉCHEC de la sauvegarde nº 5 à Zürich', 'activity'],
  ['Сборка 17 завершилась ошибкой', 'сборка 18 завершилась ошибкой', 'attention'],
  ['فشل النسخ الاحتياطي ٣', 'فشل النسخ الاحتياطي ٤', 'activity'],
  ['बैकअप 3 विफल हुआ', 'बैकअप 4 विफल हुआ', 'activity'],
  ['备份失败3次，请检查磁盘', '备份失败12次，请检查磁盘', 'attention'],
  ['ＤＢのﾊﾞｯｸｱｯﾌﾟが３回失敗しました', 'DBのバックアップが5回失敗しました', 'activity'],
  ['백업이 3번 실패했습니다', '백업이 4번 실패했습니다', 'activity'],
  ['สำรองข้อมูลล้มเหลว3ครั้ง', 'สำรองข้อมูลล้มเหลว4ครั้ง', 'activity'],
  ['🔥 $300', '🔥 $450', 'activity'],
  ['?!', '?! 2', 'activity'],
] as const;

const FULL_POST = {
  type: 'deploy.failed',
  title: 'Deploy of "shop" failed',
  body: "It's the **migration**:\n\n```\nC:\\temp\t100%\n```",
  category: 'attention',
  priority: 'urgent',
  group_key: 'shop/deploy',
  source: { app: 'github', link: 'https://github.example/shop/runs/1' },
  actions: [{ label: 'Retry', url: 'https://ci.example/retry?run=1' }],
  tags: ['Prod', 'région:eu', 't3', 't4', 't5', 't6', 't7', 't8', 't9', 'tenth'],
  metadata: { run: 1, ratio: 0.25, nested: { list: [true, null, '値'] } },
  expect_again_in: '30d',
};

const RULES = [
  { action: 'mute', match: { fleet: 'payments', type: 'noise.*' }, name: 'Known noise' },
  { action: 'snooze', match: { tag: 'later' }, snooze_for: '7d' },
  { action: 'archive', match: { agent: 'builder', type: 'chatter' }, until: minute(30 * DAY) },
  {
    action: 'set_priority',
    match: { source_app: 'pager', category: 'attention', priority: 'low' },
    priority: 'high',
  },
];

const RULED_POSTS = [
  { type: 'noise.disk', category: 'attention' },
  { type: 'job.slow', tags: ['later'] },
  { type: 'chatter' },
  { type: 'page.sent', source_app: 'pager', category: 'attention', priority: 'low' },
];

export const postOf = (key: string, fields: object = {}): object => ({
  type: 'job.finished',
  title: `The job ${key} has finished`,
  group_key: key,
  ...fields,
});

export const alertOf = (fingerprint: string, status: 'firing' | 'resolved'): object => ({
  status,
  fingerprint,
  labels: { alertname: 'DiskFull', severity: 'critical', instance: fingerprint },
  startsAt: minute(-60),
  endsAt: status === 'resolved' ? minute(-30) : '0001-01-01T00:00:00Z',
});

/** What later calls need, and cannot read back from the server. */
export interface CardSecrets {
  githubSecret: string;
}

async function addTriagedCards(release: Recorder): Promise<void> {
  const ask = (key: string): Promise<{ id: string }> =>
    release.call('builder', 'POST /notifications', postOf(key, { category: 'attention' }));
  await release.call('wallboard', `POST /notifications/${(await ask('read')).id}/read`);
  await release.call('on-call', `POST /notifications/${(await ask('archived')).id}/archive`);
  await release.call('admin', `POST /notifications/${(await ask('snoozed')).id}/snooze`, {
    until: minute(30 * DAY),
  });
  await release.call('admin', `POST /notifications/${(await ask('regressed')).id}/read`);
  await ask('regressed');
  await ask('resolved');
  await release.call('builder', 'POST /ingest/resolve', { group_key: 'resolved' });
  await release.call('builder', 'POST /ingest/resolve', { group_key: 'never opened' });
}

async function addAlarms(release: Recorder): Promise<void> {
  await release.call('builder', 'POST /notifications', postOf('overdue', { expect_again_in: '1s' }));
  await release.call('admin', 'PUT /agents/sleeper/deadline', { expect_again_in: '1s' });
  for (const agent of ['builder', 'sleeper'])
    await release.until('admin', `GET /notifications?agent=${agent}&type=agent.silent`, { items: [{}] });
}

/** A named blocker that spans fleets, a merge and a detached ask. */
async function addBlockers(release: Recorder): Promise<void> {
  const ask = async (agent: string, key: string, blocked_on?: string): Promise<string> =>
    (await release.call(agent, 'POST /notifications', postOf(key, { category: 'attention', blocked_on }))).id;
  for (const agent of ['builder', 'translator']) await ask(agent, 'contract', 'Legal review');
  await release.call(
    'admin',
    `POST /notifications/${await ask('reviewer', 'contract', 'Legal review')}/detach`,
  );
  await release.call('admin', 'POST /blockers/merge', {
    ids: [await ask('builder', 'wiki'), await ask('reviewer', 'printer')],
  });
}

/** Cards in every state, with the rules, deadlines, receipts and webhooks that lead to them. */
export async function addCards(release: Recorder): Promise<CardSecrets> {
  const post = (as: string, body: object, key?: string): Promise<unknown> =>
    release.call(as, 'POST /notifications', body, key ? { 'idempotency-key': key } : {});

  await post('builder', { ...FULL_POST, title: 'Deploy of "shop" is slow', priority: 'low' });
  await post('builder', FULL_POST, 'deploy-1');
  for (const [title, , category] of KEYLESS)
    await post('translator', { type: 'job.finished', title, category });
  // Three agents with one ask make a blocker.
  for (const agent of ['builder', 'reviewer', 'deployer'])
    await post(agent, {
      type: 'input.needed',
      title: 'The registry token has expired',
      category: 'attention',
    });
  await addBlockers(release);
  await addTriagedCards(release);

  for (const rule of RULES)
    await release.call(rule.action === 'mute' ? 'on-call' : 'admin', 'POST /rules', rule);
  for (const fields of RULED_POSTS) await post('builder', postOf(fields.type, fields));

  await post('retired', postOf('last words', { priority: 'min' }));
  await release.call('admin', 'DELETE /agents/retired');
  const alerts = [alertOf('db-1', 'firing'), alertOf('db-2', 'firing'), alertOf('db-2', 'resolved')];
  for (const alert of alerts)
    await release.call('monitor', 'POST /ingest/webhooks/alertmanager', { alerts: [alert] });
  await addAlarms(release);
  return { githubSecret: (await release.call('admin', 'POST /agents/monitor/signing-secret')).secret };
}

export async function noteCardReads(release: Recorder): Promise<void> {
  for (const list of ['', '&snoozed=true', '&archived=true']) {
    const { items } = await release.note('admin', `GET /notifications?limit=200${list}`, {
      only: ['items', 'id'],
    });
    await release.note('admin', `GET /notifications/facets?${list.slice(1)}`);
    for (const { id, occurrences } of items) {
      await release.note('admin', `GET /notifications/${id}`);
      if (occurrences > 1) await release.note('admin', `GET /notifications/${id}/occurrences`);
    }
  }

  // Each of these reads a stored bucket number, tag slot or search text that a card's own answer does not show.
  const filters =
    'order=priority unread=true category=attention priority=urgent fleet=données agent=builder type=deploy.failed source_app=github tag=PROD tag=tenth q=MIGRATION q=сборка q=备份失败 q=échec';
  for (const filter of filters.split(' '))
    await release.note('wallboard', `GET /notifications?${new URLSearchParams(filter)}`, {
      only: ['items', 'id'],
    });
  await release.note('payments-viewer', 'GET /notifications', { only: ['items', 'id'] });
  const { next_cursor } = await release.note('admin', 'GET /notifications?limit=2');
  await release.note('admin', `GET /notifications?limit=2&cursor=${next_cursor}`, { only: ['items', 'id'] });
  await release.note('reviewer', 'GET /me/notifications');

  for (const { id } of (await release.note('admin', 'GET /blockers')).items)
    await release.note('admin', `GET /blockers/${id}/notifications`, { only: ['items', 'id'] });
  await release.note('admin', 'GET /rules');
}

export async function noteCardWrites(release: Recorder, { githubSecret }: CardSecrets): Promise<void> {
  const only = ['id', 'occurrences'];
  for (const [first, title, category] of KEYLESS) {
    const shows = `"${title}" folds into the open card "${first}"`;
    await release.note('translator', 'POST /notifications', {
      shows,
      only,
      expected: { occurrences: 2 },
      body: { type: 'job.finished', title, category },
    });
  }
  await release.note('builder', 'POST /notifications', {
    shows: 'a stored idempotency key makes a replay',
    only,
    expected: { occurrences: 2 },
    body: FULL_POST,
    headers: { 'idempotency-key': 'deploy-1' },
  });
  await release.note('builder', 'POST /notifications', {
    shows: 'a keyed post folds',
    only,
    expected: { occurrences: 3 },
    body: FULL_POST,
  });

  for (const fields of RULED_POSTS) {
    const body = postOf(`new ${fields.type}`, fields);
    await release.note('builder', 'POST /notifications', { body, only: ['occurrences'] });
  }
  for (const list of ['', '&snoozed=true', '&archived=true']) {
    await release.note('admin', `GET /notifications?q=job+new${list}`, {
      shows: 'the stored rules act on those posts',
      only: ['items', 'title', 'priority', 'rule', 'name', 'action'],
    });
  }

  await release.note('builder', 'POST /notifications', { only, body: postOf('overdue') });
  await release.note('sleeper', 'POST /notifications', { only: ['occurrences'], body: postOf('awake') });
  await release.note('admin', 'GET /notifications?type=agent.silent', {
    shows: 'those posts clear the stored alarms',
    expected: { items: [] },
  });

  const body = { alerts: [alertOf('db-1', 'firing')] };
  await release.note('monitor', 'POST /ingest/webhooks/alertmanager', { body });
  await release.note('monitor', 'GET /me/notifications', {
    shows: 'a stored watermark keeps a reminder from firing',
    expected: { items: [{ occurrences: 1 }] },
    only: ['items', ...only],
  });

  const event = { hook_id: 1 };
  const signature = createHmac('sha256', githubSecret).update(JSON.stringify(event)).digest('hex');
  await release.note('nobody', 'POST /ingest/webhooks/github/monitor', {
    shows: 'the stored signing secret holds',
    headers: { 'x-github-event': 'ping', 'x-hub-signature-256': `sha256=${signature}` },
    body: event,
  });
}
