import { statSync } from 'node:fs';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { PASSWORD } from '../../support/deployments.ts';
import { ownServer } from '../../support/own-server.ts';
import { teamOn } from '../../support/team.ts';
import { userHome } from './user-home.ts';

const own = ownServer();
const test = teamOn(own);

const SETTINGS = `\ufeff{\r\n\t// Mine\r\n\t"model": "big", /* for now */\r\n\t"hooks": {\r\n\t\t"SessionStart": [{ "hooks": [{ "type": "command", "command": "say hi" }] }],\r\n\t},\r\n}`;
const SERVERS = '{"mcpServers":{"other":{"command":"other"}}}';

/** For each harness: files as people have them, and where the server and the skill should be afterwards. */
const HARNESSES = {
  'claude-code': {
    files: { '.claude/settings.json': SETTINGS, '.claude.json': SERVERS },
    server: (read) => JSON.parse(read('.claude.json')).mcpServers,
    skills: '.claude/skills',
  },
  codex: {
    files: {
      '.codex/config.toml': '# Mine\r\nmodel = "big"\r\n\r\n[mcp_servers.other] # keep\r\ncommand = "other"',
    },
    server: (read) => parseToml(read('.codex/config.toml')).mcp_servers,
    skills: '.agents/skills',
  },
  cursor: {
    files: { '.cursor/mcp.json': SERVERS },
    server: (read) => JSON.parse(read('.cursor/mcp.json')).mcpServers,
    skills: '.agents/skills',
  },
  gemini: {
    files: { '.gemini/settings.json': SETTINGS.replace('"model"', `${SERVERS.slice(1, -1)},\r\n\t"model"`) },
    server: (read) => parseJsonc(read('.gemini/settings.json').slice(1)).mcpServers,
    skills: '.agents/skills',
  },
  hermes: {
    files: {
      '.hermes/config.yaml':
        '# Mine\nmcp_servers:\n    other:\n        command: other # keep\n\n# The end\nmodel: big\n',
    },
    server: (read) => parseYaml(read('.hermes/config.yaml')).mcp_servers,
    skills: '.hermes/skills',
  },
};

test.for(Object.keys(HARNESSES))(
  '%s: it merges, repeats without a change, and comes out again byte for byte',
  async (harness, { env, agent }) => {
    const { files, server, skills } = HARNESSES[harness];
    const home = userHome(env);
    for (const [path, text] of Object.entries<string>(files)) home.write(path, text);

    expect((await home.run(['install', harness, '--dry-run'])).stdout).toContain('Would create');
    expect([home.files(), home.has('.agent-center')]).toEqual([files, false]);

    expect(await home.run(['install', harness])).toMatchObject({ code: 0, stderr: '' });
    const installed = home.files();
    const { other, 'agent-center': ours } = server(home.read);
    expect(other).toEqual({ command: 'other' });
    expect(home.read(`${skills}/agent-center/SKILL.md`)).toMatch(/^---\nname: agent-center\n/);
    expect(JSON.stringify(installed)).not.toContain(agent.record.token);
    expect(statSync(`${home.HOME}/.agent-center/profiles.json`).mode & 0o777).toBe(0o600);

    // With none of the shell's variables, as a harness starts it.
    const bridge = home.shell('exec "$@"', [ours.command, ...ours.args]);
    bridge.child.stdin.end('{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}\n');
    expect((await bridge.ended).stdout).toContain('"request_input"');

    expect((await home.run(['install', harness])).stdout).toContain('was set up already');
    expect(home.files()).toEqual(installed);
    await home.run(['uninstall', harness]);
    expect(home.files()).toEqual(files);
  },
);

test("a project's files hold no token, and no path of this machine", async ({ env, agent }) => {
  const home = userHome(env);
  await home.run(['install', 'Claude Code', '--project']);

  expect(Object.keys(home.files()).sort()).toEqual([
    'my shop/.claude/settings.json',
    'my shop/.claude/skills/agent-center/SKILL.md',
    'my shop/.mcp.json',
  ]);
  for (const secret of [agent.record.token, home.HOME, process.execPath])
    expect(JSON.stringify(home.files())).not.toContain(secret);
  await home.run(['uninstall', 'claude-code', '--project']);
  expect([home.files(), home.has('my shop/.claude')]).toEqual([{}, false]);
});

test('with no token it adds an agent, which doctor then finds behind the hooks', async () => {
  const home = userHome({ AGENT_CENTER_URL: own.server.url, ADMIN_PASSWORD: PASSWORD });
  const hooks = home.checksHooks;

  expect((await home.run(['install', 'codex'])).stdout).toMatch(/Added the agent "Codex.* on /);
  expect(await hooks()).toMatchObject({ check: 'hooks', status: 'ok' });

  home.write('.codex/hooks.json', home.read('.codex/hooks.json').replace('"Stop"', '"Other"'));
  expect(await hooks()).toMatchObject({ status: 'warning', fix: 'Run `agent-center install codex`.' });
  await home.run(['install', 'codex']);
  expect(await hooks()).toMatchObject({ status: 'ok' });
});

test('a skill that two harnesses read stays until the last has gone', async ({ env }) => {
  const home = userHome(env);
  for (const step of ['install codex', 'install cursor', 'uninstall codex']) await home.run(step.split(' '));
  expect(home.has('.agents/skills/agent-center/SKILL.md')).toBe(true);
  await home.run(['uninstall', 'cursor']);
  expect(home.files()).toEqual({});
});

test.for([
  ['{\n  "model": "big"\n  "theme": "dark"\n}', /settings\.json cannot be parsed: comma expected on line 3/],
  ['{"hooks": []}', /hooks in .*settings\.json should be an object/],
] as const)(
  'a file that it cannot edit stops it before any is written: %j',
  async ([text, cause], { env }) => {
    const home = userHome(env);
    home.write('.claude/settings.json', text);

    expect(await home.run(['install', 'claude-code'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(cause),
    });
    expect(home.files()).toEqual({ '.claude/settings.json': text });
  },
);

test('a token that the server refuses stops it too', async ({ env }) => {
  const home = userHome({ ...env, AGENT_CENTER_TOKEN: 'an_stale' });
  expect((await home.run(['install', 'gemini'])).stderr).toMatch(/token in AGENT_CENTER_TOKEN is unknown/);
  expect(home.files()).toEqual({});
});
