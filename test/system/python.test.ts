import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ownServer } from '../support/own-server.ts';
import { lacks } from '../support/programs.ts';
import { python } from '../support/python.ts';
import { removeFolder, scratchFolder } from '../support/scratch.ts';
import { ROOT } from '../support/server.ts';

const PACKAGE = join(ROOT, 'clients/python');

describe.skipIf(lacks('python', 'python-openai-agents'))('the Python client', () => {
  const own = ownServer({ ADMIN_PASSWORD: undefined });

  test.concurrent.for([
    ['client', 'python-openai-agents'],
    ['processes', 'python'],
    ['with_langgraph', 'python'],
    ['with_openai_agents', 'python-openai-agents'],
  ] as const)('passes tests/%s', async ([folder, program], { expect }) => {
    const args = ['-m', 'pytest', '--quiet', '--tb=short', join(PACKAGE, 'tests', folder)];
    // The frameworks bring plugins for pytest, which are slow to import.
    const env = { TEST_SERVER_URL: own.server.url, PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' };
    expect(await python(args, env, program)).toMatch(/\n\d+ passed/);
  });

  test('builds as a wheel, which posts a card from a fresh environment outside the checkout', async () => {
    const folder = scratchFolder();
    onTestFinished(() => removeFolder(folder));
    const run = (args: string[], env = {}) => python(args, env, 'python-openai-agents');
    const pip = (...args: string[]) => run(['-m', 'pip', '--isolated', '--no-cache-dir', ...args]);
    const fresh = join(folder, 'venv/bin/python');

    await pip('wheel', '--no-index', '--no-build-isolation', '--wheel-dir', folder, PACKAGE);
    const wheel = readdirSync(folder).find((name) => name.endsWith('-py3-none-any.whl'));
    await run(['-m', 'venv', '--without-pip', join(folder, 'venv')]);
    await pip('--python', fresh, 'install', '--no-index', join(folder, wheel));

    const agent = await own.admin.addAgent();
    const env = { AGENT_CENTER_URL: own.server.url, AGENT_CENTER_TOKEN: agent.record.token };
    // The exit would wait only three seconds for a busy server.
    const script = 'import runpy, sys; runpy.run_path(sys.argv[1])["ac"].Client().flush(30)';
    const example = join(ROOT, 'examples/nightly.py');
    await promisify(execFile)(fresh, ['-I', '-c', script, example], { cwd: folder, env });

    await expect
      .poll(() => own.admin.cards({ agent: agent.record.slug, category: 'attention' }))
      .toMatchObject([{ title: 'Which ledger should I use?', group_key: 'ledger' }]);
    const installed = readdirSync(join(folder, 'venv'), { recursive: true });
    expect(installed).toContainEqual(expect.stringMatching(/agent_center_client\/py\.typed$/));
    expect(installed).toContainEqual(expect.stringMatching(/dist-info\/licenses\/LICENSE$/));
  });
});
