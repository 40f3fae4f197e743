// Real harnesses, in copies of their own, with a scratch home and a network that holds only what the test starts.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Child } from '../support/child.ts';
import { removeFolder, scratchFolder } from '../support/scratch.ts';
import { BIN, cleanEnv, ROOT } from '../support/server.ts';
import { startProgram, testFolder } from '../support/terminal.ts';
import { npm, scratchProject } from './scratch-project.ts';

const MODEL = 'http://127.0.0.1:9000';

// Making a network takes root.
describe.skipIf(process.getuid() !== 0)('a scratch install', () => {
  const project = scratchProject(() => ['@anthropic-ai/claude-code', '@google/gemini-cli']);
  const folder = scratchFolder();
  const children: Child[] = [];
  const inside = () => ['--net', `--target=${children[0].pid}`];

  async function start(program: string, args: string[], ready: string) {
    const env = cleanEnv({ AGENT_CENTER_HOME: folder });
    const child = new Child(program, args, { env, cwd: ROOT }, async () => child.output.includes(ready));
    children.push(child);
    await child.start();
  }

  beforeAll(async () => {
    await npm(['rebuild', '@anthropic-ai/claude-code'], project);
    await start('unshare', ['--net', 'sh', '-c', 'echo Apart && exec sleep infinity'], 'Apart');
    execFileSync('nsenter', [...inside(), 'ip', 'link', 'set', 'lo', 'up']);
    const model = [
      '--import=tsx',
      'test/clients/scripted-model.ts',
      new URL(MODEL).port,
      `${folder}/requests`,
    ];
    await start('nsenter', [...inside(), process.execPath, ...model], 'Listening');
    await start('nsenter', [...inside(), process.execPath, BIN, 'serve'], 'is ready');
  });
  afterAll(async () => {
    for (const child of children.toReversed()) await child.stop();
    removeFolder(folder);
  });

  function newUser(settings = {}) {
    const HOME = testFolder();
    mkdirSync(`${HOME}/shop`);
    const PATH = `${project}/node_modules/.bin:${process.env.PATH}`;
    async function run(program: string, ...args: string[]) {
      const words = program === 'agent-center' ? [process.execPath, BIN] : [program];
      const env = { HOME, PATH, ...settings };
      const { child, ended } = startProgram(
        'nsenter',
        [...inside(), `--wd=${HOME}/shop`, ...words, ...args],
        env,
      );
      child.stdin.end();
      const { stdout, stderr } = await ended;
      return stdout + stderr;
    }
    return { HOME, run, cards: async () => JSON.parse(await run('agent-center', 'feed', '--json')) };
  }

  function takeRequests(): string {
    const requests = readFileSync(`${folder}/requests`, 'utf8');
    writeFileSync(`${folder}/requests`, '');
    return requests;
  }

  test('of Gemini CLI connects, and gives its model the policy and a surface', async () => {
    const { HOME, run, cards } = newUser({ GEMINI_API_KEY: 'none', GOOGLE_GEMINI_BASE_URL: MODEL });
    mkdirSync(`${HOME}/.gemini`);
    const security = { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } };
    writeFileSync(`${HOME}/.gemini/settings.json`, JSON.stringify({ security }));
    await run('agent-center', 'install', 'gemini', '--channels', 'shop.*');
    await run('agent-center', 'emit', 'shop.prod', 'A <b> tag');

    expect(await run('gemini', 'mcp', 'list')).toMatch(/agent-center.* Connected/);
    expect(await run('gemini', '--model', 'scripted', '-p', 'Hello')).toContain('All done.');
    expect(takeRequests()).toMatch(/connected to Agent Center.*&gt;A &amp;lt;b&amp;gt; tag&lt;\/event/);
    expect(await cards()).toEqual([]);
  });

  test('of Claude Code connects, gives its model the policy and a surface, and reports a run that died', async () => {
    const { HOME, run, cards } = newUser({ ANTHROPIC_API_KEY: 'none', ANTHROPIC_BASE_URL: MODEL });
    // As after its user has said that they trust their project.
    const projects = { [`${HOME}/shop`]: { hasTrustDialogAccepted: true } };
    writeFileSync(`${HOME}/.claude.json`, JSON.stringify({ projects }));
    await run('agent-center', 'install', 'claude-code', '--channels', 'shop.*');
    await run('agent-center', 'emit', 'shop.prod', 'Pool exhausted');

    expect(await run('claude', 'mcp', 'list')).toMatch(/agent-center: .* Connected/);
    expect(await run('claude', '-p', 'TOUCH a file')).toContain('All done.');
    expect(takeRequests()).toMatch(/connected to Agent Center.*>Pool exhausted<\/event/);
    // Its tool was refused with nobody to ask, and then its turn ended.
    expect(await cards()).toEqual([]);

    await run('claude', '-p', 'REFUSE');
    await expect
      .poll(cards)
      .toMatchObject([{ type: 'run.failed', body: expect.stringContaining('The model is retired') }]);
  });
});
