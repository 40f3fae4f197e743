import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished } from 'vitest';
import { Child } from '../../support/child.ts';
import { reservePort } from '../../support/ports.ts';
import { lacks, pathOf } from '../../support/programs.ts';
import { test } from '../../support/scenario.ts';
import { testFolder } from '../../support/terminal.ts';

const TOKEN = `tk_${'a'.repeat(29)}`;

/** A real ntfy that only the holder of the token may use, until the test ends. */
async function startNtfy(settings = {}) {
  const [folder, port] = [testFolder(), await reservePort()];
  const [config, url] = [join(folder, 'server.yml'), `http://127.0.0.1:${port}`];
  writeFileSync(
    config,
    JSON.stringify({
      'listen-http': `127.0.0.1:${port}`,
      'auth-file': join(folder, 'auth.db'),
      'auth-default-access': 'deny-all',
      // The user has a password hash only because ntfy requires one.
      'auth-users': [`team:$2a$10$${'a'.repeat(53)}:admin`],
      'auth-tokens': [`team:${TOKEN}`],
      'visitor-request-limit-exempt-hosts': '127.0.0.1',
      ...settings,
    }),
  );
  const isReady = async () => (await fetch(`${url}/v1/health`)).ok;
  const child = await new Child(pathOf('ntfy'), ['serve', '-c', config], { env: {} }, isReady).start();
  onTestFinished(async () => void (await child.stop('SIGKILL')));

  async function messages() {
    const reply = await fetch(`${url}/on-call/json?poll=1`, {
      headers: { authorization: `Bearer ${TOKEN}` },
    });
    return (await reply.text())
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }
  return { topic: `${url}/on-call`, messages };
}

async function forward(admin, fleet, url, token) {
  const { body } = await admin
    .post('/destinations', { kind: 'ntfy', url, token, match: { fleet } })
    .expect(201);
  onTestFinished(async () => void (await admin.delete(`/destinations/${body.id}`)));
  return `/destinations/${body.id}`;
}

describe.skipIf(lacks('ntfy'))('a real ntfy', () => {
  test('shows a card as plain text with its priority and link, and refuses a test with no token', async ({
    admin,
    fleet,
    agent,
  }) => {
    const ntfy = await startNtfy();
    await forward(admin, fleet, ntfy.topic, TOKEN);

    await agent.reports({
      title: 'Déploiement 失敗',
      body: '**Run** `make` in my\\_dir, see [the log](https://ci.example/log)',
      priority: 'urgent',
      source_link: 'https://ci.example/1',
    });

    await expect.poll(ntfy.messages).toMatchObject([
      {
        title: `${agent.record.name}: Déploiement 失敗`,
        message: 'Run make in my_dir, see the log (https://ci.example/log)',
        priority: 5,
        actions: [{ action: 'view', label: 'Open ci.example', url: 'https://ci.example/1' }],
      },
    ]);
    const { body } = await admin
      .post(`${await forward(admin, fleet, ntfy.topic, undefined)}/test`)
      .expect(200);
    expect(body).toMatchObject({
      status: 'failed',
      detail: expect.stringMatching(/^403 Forbidden\. .*token/),
    });
  });

  test('that takes only short messages gets a long card shortened', async ({ admin, fleet, agent }) => {
    const ntfy = await startNtfy({ 'message-size-limit': '512' });
    await forward(admin, fleet, ntfy.topic, TOKEN);

    await agent.reports({ body: '語'.repeat(4000) });

    await expect
      .poll(ntfy.messages)
      .toMatchObject([{ message: expect.stringMatching(/^語{40,}\n…\n語{40,}$/) }]);
  });
});
