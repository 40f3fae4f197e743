// Real harnesses, in copies of their own, with a scratch home and a network that holds only what the test starts.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { guide } from '@agent-center/contracts/guide';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Child } from '../support/child.ts';
import { removeFolder, scratchFolder } from '../support/scratch.ts';
import { BIN, cleanEnv, ROOT } from '../support/server.ts';
import { startProgram, testFolder } from '../support/terminal.ts';
import { SLOW_TIMERS } from '../system/harnesses/user-home.ts';
import { codexAppServer } from './codex-app-server.ts';
import { npm, scratchProject } from './scratch-project.ts';

const MODEL = 'http://127.0.0.1:9000';
const DIED = { state: 'failed', detail: expect.stringContaining('The model is retired') };

/** Gives the installed hooks 20 times as long, so that what they do does not depend on the machine's speed. */
function allowSlowHooks(file: string): void {
  const settings = JSON.parse(readFileSync(file, 'utf8'), (_, value) =>
    value?.type === 'command'
      ? {
          ...value,
          command: `NODE_OPTIONS=${SLOW_TIMERS.NODE_OPTIONS} ${value.command}`,
          timeout: value.timeout * 20,
        }
      : value,
  );
  writeFileSync(file, JSON.stringify(settings));
}

// Making a network takes root.
describe.skipIf(process.getuid() !== 0)('a scratch install', () => {
  const project = scratchProject(() => ['@anthropic-ai/claude-code', '@google/gemini-cli', '@openai/codex']);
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

  function newUser(harness: string, settings = {}) {
    const HOME = testFolder();
    execFileSync('git', ['init', '--quiet', '--initial-branch=fix/cart', `${HOME}/shop`]);
    const PATH = `${project}/node_modules/.bin:${process.env.PATH}`;
    function launch(program: string, ...args: string[]) {
      const words = program === 'agent-center' ? [process.execPath, BIN] : [program];
      const env = { HOME, PATH, ...settings };
      return startProgram('nsenter', [...inside(), `--wd=${HOME}/shop`, ...words, ...args], env);
    }
    async function run(program: string, ...args: string[]) {
      const { child, ended } = launch(program, ...args);
      child.stdin.end();
      const { stdout, stderr } = await ended;
      return stdout + stderr;
    }
    const list = async (command: string) =>
      JSON.parse(await run('agent-center', command, '--json')).filter(({ agent_slug }) =>
        agent_slug.startsWith(harness),
      );
    const runNamed = async (words: string) =>
      (await list('runs')).find(({ name }) => name?.endsWith(`: ${words}`));
    const cards = () => list('feed');

    /** The prompt PUBLISH has become a run in this state, and the model's post has joined it. */
    async function hasPublished(state: string) {
      await expect
        .poll(() => runNamed('PUBLISH'))
        .toMatchObject({ state, folder: `${HOME}/shop`, branch: 'fix/cart' });
      const { run_id } = await runNamed('PUBLISH');
      expect(await cards()).toContainEqual(expect.objectContaining({ title: 'The shop is live', run_id }));
    }
    return { HOME, launch, run, cards, runNamed, hasPublished };
  }

  function takeRequests(): string {
    const requests = readFileSync(`${folder}/requests`, 'utf8');
    writeFileSync(`${folder}/requests`, '');
    return requests;
  }

  test('of Gemini CLI connects, gives its model the policy and a surface, and works on when the hooks are broken', async () => {
    const { HOME, run, cards, hasPublished } = newUser('gemini', {
      GEMINI_API_KEY: 'none',
      GOOGLE_GEMINI_BASE_URL: MODEL,
    });
    mkdirSync(`${HOME}/.gemini`);
    const security = { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } };
    writeFileSync(`${HOME}/.gemini/settings.json`, JSON.stringify({ security }));
    await run('agent-center', 'install', 'gemini', '--channels', 'shop.*');
    allowSlowHooks(`${HOME}/.gemini/settings.json`);
    expect(await run('agent-center', 'emit', 'shop.prod', 'A <b> tag')).not.toContain('error');

    expect(await run('gemini', 'mcp', 'list')).toMatch(/agent-center.* Connected/);
    expect(await run('gemini', '--model', 'scripted', '-p', 'Hello')).toContain('All done.');
    expect(takeRequests()).toMatch(/connected to Agent Center.*&gt;A &amp;lt;b&amp;gt; tag&lt;\/event/);
    expect(await cards()).toEqual([]);

    await run('gemini', '--model', 'scripted', '--yolo', '-p', 'PUBLISH');
    await hasPublished('done');

    rmSync(`${HOME}/.agent-center/bin`, { recursive: true });
    expect(await run('gemini', '--model', 'scripted', '-p', 'Hello')).toContain('All done.');
  });

  test('of Codex asks for a permission only when a person is to give it, and reports its runs', async () => {
    const { HOME, launch, run, cards, runNamed, hasPublished } = newUser('codex');
    mkdirSync(`${HOME}/.codex`);
    const provider = `[model_providers.scripted]\nname = "Scripted"\nbase_url = "${MODEL}/v1"\n`;
    writeFileSync(
      `${HOME}/.codex/config.toml`,
      `model = "scripted"\nmodel_provider = "scripted"\n${provider}`,
    );
    await run('agent-center', 'install', 'codex');
    allowSlowHooks(`${HOME}/.codex/hooks.json`);
    const codex = await codexAppServer(launch('codex', 'app-server'));
    await codex.trustsHooks();

    await codex.prompts('TOUCH a file', 'auto_review');
    await codex.announces('item/autoApprovalReview/started');
    const session = await codex.prompts('TOUCH a file', 'user');
    const dialog = await codex.announces('item/commandExecution/requestApproval');

    await expect
      .poll(cards)
      .toMatchObject([
        { title: 'shop: Codex needs permission to use Bash', body: expect.stringContaining(session) },
      ]);
    codex.answers(dialog, 'accept');
    await expect.poll(cards).toEqual([]);
    expect(takeRequests()).toContain('connected to Agent Center');

    await codex.prompts('PUBLISH', 'user');
    await hasPublished('waiting');
    // No hook fires for this.
    await codex.prompts('REFUSE', 'user');
    await expect.poll(() => runNamed('REFUSE')).toMatchObject(DIED);
  });

  test('of Claude Code connects, gives its model the policy and a surface, and reports a run that died', async () => {
    const { HOME, run, cards, runNamed, hasPublished } = newUser('claude-code', {
      ANTHROPIC_API_KEY: 'none',
      ANTHROPIC_BASE_URL: MODEL,
    });
    // As after its user has said that they trust their project.
    const projects = { [`${HOME}/shop`]: { hasTrustDialogAccepted: true } };
    writeFileSync(`${HOME}/.claude.json`, JSON.stringify({ projects }));
    await run('agent-center', 'install', 'claude-code', '--channels', 'shop.*');
    allowSlowHooks(`${HOME}/.claude/settings.json`);
    expect(await run('agent-center', 'emit', 'shop.prod', 'Pool exhausted')).not.toContain('error');

    expect(await run('claude', 'mcp', 'list')).toMatch(/agent-center: .* Connected/);
    expect(await run('claude', '-p', 'TOUCH a file')).toContain('All done.');
    const requests = takeRequests();
    expect(requests).toMatch(/connected to Agent Center.*>Pool exhausted<\/event/);
    expect(requests).toContain(JSON.stringify(guide.trim()).slice(1, -1));
    expect(await run('agent-center', 'doctor')).toMatch(/^ok +hooks +Claude Code/m);
    // Its tool was refused with nobody to ask, and then its turn ended.
    expect(await cards()).toEqual([]);

    await run('claude', '-p', 'REFUSE');
    await expect
      .poll(cards)
      .toMatchObject([{ type: 'run.failed', body: expect.stringContaining('The model is retired') }]);
    await expect.poll(() => runNamed('REFUSE')).toMatchObject(DIED);

    await run('claude', '-p', 'PUBLISH', '--allowedTools', 'mcp__agent-center');
    await hasPublished('done');

    rmSync(`${HOME}/.agent-center/bin`, { recursive: true });
    expect(await run('claude', '-p', 'Hello')).toContain('All done.');
  });
});
