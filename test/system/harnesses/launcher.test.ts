import { cpSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect } from 'vitest';
import { ownServer } from '../../support/own-server.ts';
import { BIN, type Env, ROOT } from '../../support/server.ts';
import { teamOn } from '../../support/team.ts';
import { startProgram, testFolder } from '../../support/terminal.ts';
import { PAYLOADS } from './payloads.ts';
import { SLOW_TIMERS, userHome } from './user-home.ts';

const own = ownServer();
const test = teamOn(own);

const POLICY = 'This session is connected';
const NO_PATH = { PATH: '/nonexistent' };

function writeProgram(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
}

/** Gemini CLI, set up by a package in the folder of one version of Node, where nvm keeps it. */
async function installedUnderNvm(env: Env) {
  const home = userHome(env);
  const version = (name: string) => `${home.HOME}/.nvm/versions/node/${name}`;
  const folder = `${version('v22.1.0')}/lib/node_modules/agent-center`;
  const node = `${version('v22.1.0')}/bin/node`;
  cpSync(process.execPath, node, { dereference: true });
  cpSync(dirname(BIN), `${folder}/dist`, { recursive: true, filter: (path) => /(dist|\.js)$/.test(path) });
  for (const name of ['package.json', 'node_modules']) symlinkSync(ROOT + name, `${folder}/${name}`);
  await startProgram(node, [`${folder}/dist/agent-center.js`, 'install', 'gemini'], {
    ...env,
    HOME: home.HOME,
  }).ended;

  const { hooks, mcpServers } = JSON.parse(home.read('.gemini/settings.json'));
  let sessions = 0;
  function startHook(variables: Env = NO_PATH) {
    const line = `exec ${hooks.SessionStart[0].hooks[0].command}`;
    const running = home.shell(line, [], { ...SLOW_TIMERS, ...variables });
    running.child.stdin.end(JSON.stringify({ ...PAYLOADS.gemini.start, session_id: `s${sessions++}` }));
    return running;
  }
  return { home, version, folder, startHook, bridge: mcpServers['agent-center'] };
}

test('the hooks and the bridge follow Node and the package when they move', async ({ env }) => {
  const { home, version, startHook, bridge } = await installedUnderNvm(env);
  const works = { code: 0, stdout: expect.stringContaining(POLICY), stderr: '' };

  renameSync(version('v22.1.0'), version('v24.2.0'));
  writeProgram(`${version('v18.20.0')}/bin/node`, 'echo v18.20.0');
  expect(await startHook().ended).toEqual(works);
  const served = startProgram(bridge.command, bridge.args, { HOME: home.HOME, ...NO_PATH });
  served.child.stdin.end('{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}\n');
  expect((await served.ended).stdout).toContain('"request_input"');
  expect(await home.checksHooks()).toMatchObject({ status: 'ok' });

  // After a change to another version manager, only PATH leads to them.
  const moved = `${home.HOME}/elsewhere`;
  renameSync(version('v24.2.0'), moved);
  symlinkSync(`${moved}/lib/node_modules/agent-center/dist/agent-center.js`, `${moved}/bin/agent-center`);
  const PATH = `${moved}/bin:${process.env.PATH}`;
  expect(await startHook({ PATH }).ended).toEqual(works);
  expect(await home.checksHooks({ PATH })).toMatchObject({
    status: 'warning',
    detail: expect.stringContaining("only with this shell's PATH"),
  });
});

test('whatever is broken, the hook exits 0 with no output, and doctor names it', async ({ env }) => {
  const { home, version, folder, startHook } = await installedUnderNvm(env);
  const launcher = `${home.HOME}/.agent-center/bin/agent-center`;
  const script = `${folder}/dist/agent-center.js`;
  const python = testFolder();
  writeProgram(`${python}/agent-center`, 'echo "No such command"; exit 2');
  const crash = '#!/usr/bin/env node\nconsole.error("Error: it crashed"); process.exit(2);';

  const faults: [cause: RegExp, breakIt: () => void][] = [
    [/it crashed/, () => writeFileSync(script, crash)],
    [/package was not found/, () => rmSync(script)],
    // Doctor finds another Node if the system has one.
    [/was not found/, () => rmSync(version('v22.1.0'), { recursive: true })],
    [/syntax error/i, () => writeFileSync(launcher, 'start() {')],
    [/bin\/agent-center is gone/, () => rmSync(launcher)],
  ];
  for (const [cause, breakIt] of faults) {
    breakIt();
    expect(await startHook({ PATH: python }).ended, String(cause)).toMatchObject({ code: 0, stdout: '' });
    expect(await home.checksHooks()).toMatchObject({
      status: 'failed',
      detail: expect.stringMatching(cause),
      fix: 'Run `agent-center install gemini`.',
    });
  }

  const settings = home.read('.gemini/settings.json');
  await home.run(['install', 'gemini']);
  expect((await startHook().ended).stdout).toContain(POLICY);
  expect(home.read('.gemini/settings.json')).toBe(settings);
});

test('a hook that hangs ends when its harness signals the shell', async ({ env }) => {
  const { folder, startHook } = await installedUnderNvm(env);
  const hang =
    'console.error("Hanging"); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300_000);';
  writeFileSync(`${folder}/dist/agent-center.js`, `#!/usr/bin/env node\n${hang}`);
  const hook = startHook();
  await expect.poll(() => hook.stderr).toContain('Hanging');

  hook.child.kill('SIGTERM');

  expect(await hook.ended).toMatchObject({ code: 0, stdout: '' });
});

test('doctor reports the hooks that version 1.0.0 wrote, and install replaces them', async ({ env }) => {
  const home = userHome(env);
  await home.run(['install', 'gemini']);
  const current = JSON.parse(home.read('.gemini/settings.json'));
  function installsAsRelease(node: string): void {
    const command = `${node} ${BIN} hook gemini --profile gemini`;
    const events = [...Object.keys(current.hooks), 'BeforeTool'];
    const entry = [{ hooks: [{ type: 'command', command, timeout: 3000 }] }];
    const bridge = { command: node, args: [BIN, 'mcp', 'serve', '--profile', 'gemini'] };
    const hooks = Object.fromEntries(events.map((event) => [event, entry]));
    home.write('.gemini/settings.json', JSON.stringify({ mcpServers: { 'agent-center': bridge }, hooks }));
  }

  installsAsRelease(process.execPath);
  expect(await home.checksHooks()).toMatchObject({
    status: 'warning',
    detail: expect.stringContaining('could block'),
  });
  installsAsRelease('/gone/node');
  expect(await home.checksHooks()).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining('/gone/node is gone'),
  });

  await home.run(['install', 'gemini']);
  expect(JSON.parse(home.read('.gemini/settings.json'))).toEqual(current);
});

test("a project's hook gets the event that Cursor appends, and exits 0 without the command", async ({
  env,
}) => {
  const home = userHome(env);
  await home.run(['install', 'cursor', '--project']);
  const file = 'my shop/.cursor/hooks.json';
  const [{ command }] = JSON.parse(home.read(file)).hooks.sessionStart;
  const line = `${command} <<'CURSOR_HOOK_EOF'\n${JSON.stringify(PAYLOADS.cursor.start)}\nCURSOR_HOOK_EOF`;
  const bin = testFolder();
  const PATH = `${bin}:${process.env.PATH}`;

  writeProgram(`${bin}/agent-center`, 'exit 2');
  expect(await home.shell(line, [], { PATH }).ended).toMatchObject({ code: 0, stdout: '' });
  writeProgram(`${bin}/agent-center`, `exec '${process.execPath}' '${BIN}' "$@"`);
  expect((await home.shell(line, [], { PATH, ...SLOW_TIMERS }).ended).stdout).toContain(POLICY);
  expect(await home.checksHooks({ PATH })).toMatchObject({ status: 'ok' });

  const released = 'agent-center hook cursor --profile cursor || true';
  home.write(file, home.read(file).replaceAll(JSON.stringify(command), JSON.stringify(released)));
  expect(await home.checksHooks({ PATH })).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining('no event reaches them'),
  });
});

test('doctor warns of a Claude Code that is too old for the hooks', async ({ env }) => {
  const home = userHome(env);
  await home.run(['install', 'claude-code']);
  const PATH = testFolder();

  for (const [version, status] of [
    ['2.1.99', 'warning'],
    ['2.1.233', 'ok'],
  ]) {
    writeProgram(`${PATH}/claude`, `echo '${version} (Claude Code)'`);
    expect(await home.checksHooks({ PATH })).toMatchObject({
      status,
      detail: expect.stringContaining('2.1.233 or later'),
    });
  }
});
