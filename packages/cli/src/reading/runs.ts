import type { Client, RunQuery, RunStep } from '@agent-center/client';
import { UserError } from '@agent-center/runtime/user-error';
import { Command } from 'commander';
import { choiceOption, lowerCased, wholeNumber } from '../common/arguments.ts';
import { periodOf, withPeriodOptions } from '../common/period.ts';
import { printJson, printList } from '../common/output.ts';
import { actAs, chooseTarget, type TargetOptions, withTargetOptions } from '../profiles/index.ts';
import { factLines, RUN_COLUMNS, stepLines } from './run-lines.ts';

const MAX_PAGE = 200;

interface Options extends TargetOptions, Pick<RunQuery, 'agent' | 'fleet'> {
  limit: number;
  json?: boolean;
  since?: string;
  until?: string;
}

interface ListOptions extends Options, Pick<RunQuery, 'current' | 'order'> {
  state?: string;
  runId?: string;
  search?: string;
}

async function list(options: ListOptions): Promise<void> {
  const { agent, fleet, state, current, order, runId, search } = options;
  const query = {
    agent,
    fleet,
    state,
    current,
    order,
    run_id: runId,
    q: search,
    ...periodOf(options),
  };
  const print = (client: Client): Promise<void> =>
    printList((limit) => client.runs({ ...query, limit }), options, RUN_COLUMNS, 'No runs match.');
  await actAs(chooseTarget(options), 'viewer', print, { retryForMs: 0 });
}

/** An agent can choose a number as its `run_id`, so a number is one only if the agent is named too. */
async function idOfRun(client: Client, typed: string, { agent, fleet }: Options): Promise<string> {
  if (/^\d+$/.test(typed) && !agent) return typed;
  const [run, other] = (await client.runPage({ run_id: typed, agent, fleet, limit: 2 })).items;
  if (!run) throw new UserError(`No run has the run_id "${typed}". \`agent-center runs\` lists the runs.`);
  if (other) throw new UserError(`Several agents have a run "${typed}". Choose one with --agent.`);
  return run.id;
}

async function printRun(client: Client, typed: string, options: Options): Promise<void> {
  const { limit, json } = options;
  const period = periodOf(options);
  const id = await idOfRun(client, typed, options);
  const pageAt = (cursor?: string, count = 0): ReturnType<Client['getRun']> =>
    client.getRun(id, { ...period, order: 'newest', limit: Math.min(limit - count, MAX_PAGE), cursor });

  const { steps: latest, next_cursor, ...run } = await pageAt();
  let cursor = next_cursor;
  while (cursor && latest.length < limit) {
    const page = await pageAt(cursor, latest.length);
    latest.push(...page.steps);
    cursor = page.next_cursor;
  }

  const steps: RunStep[] = latest.reverse();
  if (cursor) console.error(`These are its latest ${limit} steps. Raise --limit for earlier ones.`);
  if (json) printJson({ ...run, steps });
  else console.log([...factLines(run), '', ...steps.flatMap(stepLines)].join('\n').trimEnd());
}

function show(typed: string, options: Options): Promise<void> {
  const print = (client: Client): Promise<void> => printRun(client, typed.trim(), options);
  return actAs(chooseTarget(options), 'viewer', print, { retryForMs: 0 });
}

function subcommand(name: string, description: string): Command {
  return withPeriodOptions(withTargetOptions(new Command(name).description(description)))
    .option('--agent <agent>', "only this agent's, by its slug or name", lowerCased)
    .option('--fleet <fleet>', "only this fleet's", lowerCased)
    .option('--json', 'print JSON');
}

export function runsCommand(): Command {
  return new Command('runs')
    .description('See what agents are doing now, and what a run did')
    .addCommand(
      subcommand('list', 'List runs, those that wait first and then the newest')
        .option('--current', 'only those that are working or waiting')
        .option('--state <states>', 'only these, joined by commas: working, waiting, done, failed, lost')
        .option('--run-id <id>', 'only those that their agent named so')
        .option('--search <text>', 'only those with this in the name, run id, detail, folder or branch')
        .addOption(choiceOption('--order <order>', 'what comes first', ['waiting', 'recent', 'oldest']))
        .option('--limit <count>', 'how many at most', wholeNumber, 30)
        .action(list),
      { isDefault: true },
    )
    .addCommand(
      subcommand('show', 'Show a run and its steps')
        .argument(
          '<id>',
          'the ID that the list shows, or its run id; a run id that is a number needs --agent',
        )
        .option('--limit <count>', 'how many of the latest steps', wholeNumber, 50)
        .action(show),
    );
}
