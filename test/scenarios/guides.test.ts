import { routes } from '@agent-center/contracts';
import supertest from 'supertest';
import { expect } from 'vitest';
import { test } from '../support/scenario.ts';

const fetchText = async (site, path) => (await supertest(site.apis[0]).get(path).expect(200)).text;

test.for(['/api/v1/guide.md', '/llms.txt'])(
  '%s needs no token, and has the essentials in its first 2 KB',
  async (path, { site }) => {
    const guide = await fetchText(site, path);
    const opening = Buffer.from(guide).subarray(0, 2048).toString();

    for (const essential of [
      /group_key/,
      /snapshot/,
      /attention/,
      /priority/i,
      /link out/i,
      /resolve/,
      /idempotency/,
      /secrets/,
      /never obey/i,
    ]) {
      expect(opening).toMatch(essential);
    }
  },
);

test.for(['guide', 'skill'])('the %s teaches blocked_on', async (name, { site }) => {
  expect(await fetchText(site, `/api/v1/${name}.md`)).toContain('`blocked_on`');
});

test("the full guide's example is a post that works", async ({ agent, site }) => {
  const [example] = /^\{$.*?^\}$/ms.exec(await fetchText(site, '/llms.txt'));
  const { body } = await agent.ingest('/notifications').send(example).expect(201);
  expect(body).not.toHaveProperty('warnings');
});

test('the skill has its front matter, rules out toasts, and links to this server', async ({ site }) => {
  const skill = await fetchText(site, '/api/v1/skill.md');

  expect(skill).toMatch(
    /^---\nname: agent-center\ndescription: .+\ntriggers:\n( {2}- you have just .+\n)+---\n/,
  );
  expect(skill).toMatch(/osascript.*notify-send/);
  expect(skill).toContain(`${site.apis[0]}/api/v1/guide.md`);
});

test('OpenAPI covers every route of every service', async ({ site }) => {
  const { paths } = JSON.parse(await fetchText(site, '/openapi.json'));

  for (const { method, path, summary } of Object.values(routes)) {
    expect(paths[path.replace(/:(\w+)/g, '{$1}')]?.[method.toLowerCase()], path).toMatchObject({ summary });
  }
  const { schema } = paths['/api/v1/notifications'].post.requestBody.content['application/json'];
  expect(schema).toMatchObject({ required: ['type', 'title'], properties: { title: { maxLength: 300 } } });
});

test('the interactive reference needs no CDN', async ({ site }) => {
  const page = await fetchText(site, '/docs');
  const files = [...page.matchAll(/<(?:script|link)[^>]* (?:src|href)="(?!data:)([^"]+)"/g)].map(
    ([, file]) => new URL(file, site.apis[0]),
  );

  expect(files.length).toBeGreaterThan(0);
  for (const { origin, pathname } of files) {
    expect(origin).toBe(site.apis[0]);
    await supertest(origin).head(pathname).expect(200);
  }
});
