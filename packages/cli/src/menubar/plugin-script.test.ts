import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startProgram, testFolder } from '../../../../test/support/terminal.ts';
import { pluginScript } from './plugin-script.ts';

test("the plugin finds a Node that has moved, and has the proxy without the shell's variables", async () => {
  const { execPath } = process;
  onTestFinished(() => void (process.execPath = execPath));
  process.execPath = '/gone/bin/node';
  vi.stubEnv('https_proxy', 'proxy.test:3128');
  const target = { url: 'https://center.test', profile: 'work' } as any;
  const script = pluginScript(target, { banners: true });

  const PATH = testFolder();
  const node = '[ "$1" = --version ] && echo v22.1.0 || echo "$https_proxy" "$@"';
  writeFileSync(`${PATH}/node`, `#!/bin/sh\n${node}\n`, { mode: 0o755 });
  writeFileSync(`${PATH}/agent-center`, '#!/usr/bin/env node\n', { mode: 0o755 });
  const plugin = startProgram('/bin/sh', ['-c', script, 'plugin.sh'], { PATH, https_proxy: undefined });

  expect((await plugin.ended).stdout).toBe(
    `http://proxy.test:3128/ ${PATH}/agent-center menubar --profile work --plugin plugin.sh\n`,
  );
});
