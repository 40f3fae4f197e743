import { shellWord } from '@agent-center/contracts/clients';
import { proxyFor } from '@agent-center/runtime/proxy';
import { homeFolder, setting } from '../common/environment.ts';
import { startFunction } from '../harness/install/launcher.ts';
import type { Target } from '../profiles/index.ts';
import type { App } from './lines.ts';

function argumentsFor({ profile, url, viewer }: Target): string[] {
  const tokenFile = typeof viewer?.token === 'function' ? ['--token-file', viewer.source] : [];
  return ['menubar', ...(profile ? ['--profile', profile] : ['--url', url, ...tokenFile])];
}

/** The command line that runs this again. Its paths are absolute, since these apps do not have a shell's PATH. */
export function thisCommand(target: Target): string[] {
  return [process.execPath, process.argv[1] ?? 'agent-center', ...argumentsFor(target)];
}

/** These apps do not have a shell's variables either. */
function variablesFor({ profile, url, viewer }: Target): Record<string, string> {
  const proxy = proxyFor(url);
  return {
    ...(setting('AGENT_CENTER_HOME') && { AGENT_CENTER_HOME: homeFolder() }),
    ...(!profile && typeof viewer?.token === 'string' && { AGENT_CENTER_VIEWER_TOKEN: viewer.token }),
    ...(proxy && { [proxy.variable]: proxy.url.href }),
  };
}

/** A click runs this same file, and so gets the variables that it sets. */
export function pluginScript(target: Target, { app, banners }: { app?: App; banners: boolean }): string {
  const words = [
    ...argumentsFor(target),
    ...(app ? ['--app', app] : []),
    ...(banners ? [] : ['--no-banners']),
  ];
  return [
    '#!/bin/sh',
    ...Object.entries(variablesFor(target)).map(([name, value]) => `export ${name}=${shellWord(value)}`),
    '',
    startFunction('menubar --script'),
    '',
    `start ${words.map(shellWord).join(' ')} --plugin "$0" "$@"`,
  ].join('\n');
}
