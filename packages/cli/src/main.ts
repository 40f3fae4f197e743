#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { ProblemError, UnreachableError } from '@agent-center/client';
import { VERSION } from '@agent-center/runtime/installation';
import { UserError } from '@agent-center/runtime/user-error';
import { Command } from 'commander';
import { awarenessCommands } from './awareness/commands.ts';
import { oneLine } from './common/output.ts';
import { applyCommand, configCommand } from './config/commands.ts';
import { doctorCommand } from './doctor/command.ts';
import { exportCommand } from './export/command.ts';
import { deleteCommand, eraseCommand } from './erasing/commands.ts';
import { harnessCommands } from './harness/commands.ts';
import { importCommands } from './import/commands.ts';
import { agentCommand } from './manage/agent.ts';
import { destinationCommand } from './manage/destination.ts';
import { escalationCommand } from './manage/escalation.ts';
import { fleetCommand } from './manage/fleet.ts';
import { peopleCommand } from './manage/people.ts';
import { queueCommand } from './manage/queue.ts';
import { ruleCommand } from './manage/rule.ts';
import { viewerCommand } from './manage/viewer.ts';
import { mcpCommand } from './mcp/command.ts';
import { menubarCommand } from './menubar/command.ts';
import { notifyCommand, resolveCommand } from './posting/commands.ts';
import { reportCommand } from './posting/report-command.ts';
import { profileCommand } from './profiles/command.ts';
import { blockersCommand } from './reading/blockers.ts';
import { feedCommand, watchCommand } from './reading/commands.ts';
import { digestCommand } from './reading/digest.ts';
import { assignCommand, releaseCommand, takeCommand } from './reading/owners.ts';
import { noteCommand, timelineCommand } from './reading/timeline.ts';
import { newCommand } from './reading/new.ts';
import { runsCommand } from './reading/runs.ts';
import { backupCommand, restoreCommand } from './server/backup.ts';
import { demoCommand } from './server/demo.ts';
import { migrateCommand, pruneCommand } from './server/maintenance.ts';
import { serveCommand } from './server/serve.ts';
import { wrapCommand } from './wrap/command.ts';

function advice(error: unknown): string | undefined {
  if (error instanceof UnreachableError)
    return `${error.message} Start it with \`agent-center serve\`, or set AGENT_CENTER_URL.`;
  return error instanceof UserError || error instanceof ProblemError ? error.message : undefined;
}

// Node would optimise fetch's WebAssembly parser in the background, and wait for that before it exits.
// It takes longer than all the rest of a short command.
if (process.argv[2] !== 'serve') setFlagsFromString('--liftoff-only');

// A reader such as `head` may leave before the output ends. Around a job `process.stdout` is left unopened,
// because opening it changes the descriptor for the job too.
if (process.argv[2] !== 'wrap' && process.argv[2] !== 'run') {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    console.error(`error: The output is not whole (${error.message}). Send it somewhere that has room.`);
    process.exit(1);
  });
}

const program = new Command('agent-center')
  .description('One feed for everything your agents did, and everything that waits on a person.')
  .version(VERSION)
  // Without this, `notify --body -V` would print the version.
  .enablePositionalOptions();
for (const command of [
  serveCommand,
  demoCommand,
  notifyCommand,
  resolveCommand,
  reportCommand,
  wrapCommand,
  feedCommand,
  newCommand,
  watchCommand,
  runsCommand,
  blockersCommand,
  digestCommand,
  takeCommand,
  releaseCommand,
  assignCommand,
  noteCommand,
  timelineCommand,
  menubarCommand,
  ...awarenessCommands,
  profileCommand,
  doctorCommand,
  fleetCommand,
  agentCommand,
  viewerCommand,
  ruleCommand,
  destinationCommand,
  escalationCommand,
  peopleCommand,
  applyCommand,
  configCommand,
  mcpCommand,
  ...harnessCommands,
  exportCommand,
  ...importCommands,
  eraseCommand,
  deleteCommand,
  queueCommand,
  pruneCommand,
  migrateCommand,
  backupCommand,
  restoreCommand,
]) {
  program.addCommand(command());
}

try {
  await program.parseAsync();
} catch (error) {
  const line = advice(error);
  console.error(line ? `error: ${oneLine(line)}` : error);
  process.exit(1);
}
