import type { NewReport } from '@agent-center/client';
import { REPORTED_STATES } from '@agent-center/contracts/run-state';
import { UserError } from '@agent-center/runtime/user-error';
import { Command } from 'commander';
import { choiceOption } from '../common/arguments.ts';
import { printJson, printWarnings } from '../common/output.ts';
import { actAs, chooseTarget } from '../profiles/index.ts';
import { type OutcomeOptions, runIdOption, withOutcomeOptions } from './options.ts';

interface ReportOptions extends OutcomeOptions, Pick<NewReport, 'name' | 'link' | 'state' | 'detail'> {
  runId?: string;
  expectAgainIn?: string;
}

async function report(options: ReportOptions): Promise<void> {
  const { runId, name, link, state, detail, expectAgainIn, wait, retryFor: retryForMs } = options;
  if (!runId?.trim()) throw new UserError('Name the run with --run-id, or set AGENT_CENTER_RUN_ID.');
  const sent = { run_id: runId, name, link, state, detail, expect_again_in: expectAgainIn };
  const outcome = await actAs(chooseTarget(options), 'agent', (client) => client.reportRun(sent, { wait }), {
    retryForMs,
  });
  printWarnings(outcome);
  if (options.json) printJson(outcome);
  else if (outcome.status === 'queued') console.log('Queued. It is safe, and will appear shortly.');
  else console.log(`Reported run ${outcome.id}.`);
}

export function reportCommand(): Command {
  const command = new Command('report')
    .description("Report a run's name, link or state; what you leave out keeps its value")
    .addOption(runIdOption('names this run among your own'))
    .addOption(choiceOption('--state <state>', 'how it stands', REPORTED_STATES))
    .option('--name <name>', 'what the run is for')
    .option('--detail <text>', 'one line on what it is doing, or why it waits or failed')
    .option('--link <url>', 'where a person can watch it')
    .option('--expect-again-in <time>', 'it is lost if it neither posts nor reports within, say, 15m');
  return withOutcomeOptions(command).action(report);
}
