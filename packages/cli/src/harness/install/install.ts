import { CLIENTS, shellWord } from '@agent-center/contracts/clients';
import { skillFor } from '@agent-center/contracts/guide';
import { setting } from '../../common/environment.ts';
import { oneLine } from '../../common/output.ts';
import type { TargetOptions } from '../../profiles/index.ts';
import { Edits, readText } from '../config/edits.ts';
import { harnessNamed } from '../harnesses/index.ts';
import { channelList, channelsIn, grantChannels } from './channels.ts';
import { type CommandLines, commandLinesFor } from './command-lines.ts';
import { printChanges } from './print-changes.ts';
import { findHooks, putHooks, putServer } from './entries.ts';
import { identityFor } from './identity.ts';
import { whyUnlaunchable } from './launchable.ts';
import { launcherText } from './launcher.ts';
import { describeRunChoices, runArgs, runChoices, type RunFlags } from './run-choices.ts';
import { type Scope, scopeOf } from './scope.ts';

export interface InstallOptions extends TargetOptions, RunFlags {
  project?: boolean;
  dryRun?: boolean;
  channels?: string | false;
}

function plan(scope: Scope, { bridge, hook }: CommandLines, url: string): Edits {
  const edits = new Edits();
  if (scope.launcher) edits.set(scope.launcher, launcherText());
  putServer(edits.config(scope.mcp), scope, bridge);
  putHooks(edits.config(scope.hooks), scope, hook);
  // Git may have checked it out with other line ends.
  if (readText(scope.skill)?.replaceAll('\r\n', '\n') !== skillFor(url))
    edits.set(scope.skill, skillFor(url));
  return edits;
}

export async function install(name: string, options: InstallOptions): Promise<void> {
  const harness = harnessNamed(name);
  const scope = scopeOf(harness, options.project);
  const identity = identityFor(harness.id, options);
  const installed = findHooks(new Edits().config(scope.hooks), scope)[0]?.command;
  const channels = channelList(options.channels ?? setting('AGENT_CENTER_CHANNELS') ?? channelsIn(installed));
  const choices = runChoices(options, installed);
  const lines = commandLinesFor(scope, identity.profile, channels, runArgs(choices));

  // A real run plans first too, so that a file that cannot be edited leaves no new agent behind.
  const plannedChanges = plan(scope, lines, identity.url).changes();
  if (options.dryRun) {
    printChanges(plannedChanges, scope, true);
    const { command, args } = lines.bridge;
    console.log(oneLine(`MCP server: ${[command, ...args].map(shellWord).join(' ')}`));
    console.log(oneLine(`Hook: ${lines.hook}`));
    console.log(`Events: ${Object.keys(harness.hooks).join(', ')}`);
    return console.log(oneLine(identity.plan));
  }

  const { url, outcome } = await identity.ensureToken();
  // Plan again, because a running harness may have changed its files while the server answered.
  const edits = plan(scope, lines, url);
  const changes = edits.changes();
  edits.save(scope.root);
  printChanges(changes, scope);
  console.log(oneLine(outcome));
  if (channels.length > 0) console.log(oneLine(await grantChannels(identity.profile, channels)));
  console.log(describeRunChoices(choices));
  console.log(changes.length > 0 ? harness.nextSteps : `${CLIENTS[harness.id].name} was set up already.`);

  const problem = whyUnlaunchable(lines.bridge);
  if (problem)
    console.error(oneLine(`warning: ${problem}, so neither the MCP server nor the hooks can start.`));
}
