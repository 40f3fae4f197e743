import { expect } from 'vitest';
import { ask, hire } from '../support/blockers.ts';
import { ownServer } from '../support/own-server.ts';
import { teamOn } from '../support/team.ts';
import { jsonLines, pipeInto, startCommand } from '../support/terminal.ts';

const own = ownServer();
const test = teamOn(own);

test('a blocker is taken over, listed, assigned and released by the id that it has kept', async ({
  env,
  fleet,
  inbox,
}) => {
  const agents = await hire(own.admin, fleet, 3);
  for (const agent of agents) await agent.reports(ask('No route', { blocked_on: 'VPN', group_key: 'vpn' }));
  const [last, , first] = await inbox.cards();
  await agents[0].resolves('vpn');
  await own.admin.triages(last, 'take').expect(200);
  const run = (...args: string[]) => pipeInto(args, env);
  const me = inbox.record.label;
  const watch = startCommand(['watch', '--owner', 'me', '--json'], env);
  await expect.poll(() => watch.stderr).toContain('Watching');

  expect(await run('take', last.id)).toMatchObject({
    code: 1,
    stderr: 'error: admin already has this. Add --take-over to take it all the same.\n',
  });
  expect((await run('take', first.id, '--take-over')).stdout).toBe(
    `${me} has blocker ${first.id} (2 asks): VPN\n`,
  );
  expect((await run('feed', '--owner', 'me')).stdout).toMatch(
    new RegExp(`OWNER +TITLE\n(.* ${me} +No route\n){2}$`),
  );
  expect(JSON.parse((await run('assign', last.id, 'Admin', '--json')).stdout)).toMatchObject({
    id: last.id,
    owner: 'admin',
  });
  expect((await run('release', last.id, '--take-over')).stdout).toMatch(/^Nobody has blocker/);

  await inbox.triages(await agents[0].reports(ask('The end')), 'take').expect(200);
  await expect
    .poll(() => jsonLines(watch.stdout).map(({ title, owner }) => `${title} ${owner}`))
    .toEqual(['No route', 'No route', 'The end'].map((title) => `${title} viewer:${me}`));
});
