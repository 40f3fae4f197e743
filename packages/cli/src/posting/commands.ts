import type { Category, Posted } from '@agent-center/client';
import { Command, Option } from 'commander';
import { categoryOption, json } from '../common/arguments.ts';
import { oneLine, printJson, printWarnings } from '../common/output.ts';
import { actAs, chooseTarget } from '../profiles/index.ts';
import {
  cardFields,
  type CardOptions,
  type OutcomeOptions,
  redactOption,
  runIdOption,
  withCardOptions,
  withOutcomeOptions,
} from './options.ts';
import { pipedBody } from './piped-body.ts';

interface NotifyOptions extends OutcomeOptions, CardOptions {
  body?: string;
  redact: boolean;
  type?: string;
  category?: Category;
  groupKey?: string;
  runId?: string;
  metadata?: Record<string, unknown>;
  expectAgainIn?: string;
  idempotencyKey?: string;
}

function outcomeOf({ status, card }: Posted): string {
  if (!card) return 'Queued. It is safe, and will appear shortly.';
  if (status === 'created') return `Opened card ${card.id}.`;
  return status === 'folded'
    ? `Folded into card ${card.id}, now ×${card.occurrences}.`
    : `Already posted with that idempotency key, as card ${card.id}.`;
}

async function notify(words: string[], options: NotifyOptions): Promise<void> {
  const { type, category, groupKey, metadata, idempotencyKey, wait, retryFor } = options;
  const target = chooseTarget(options);
  const post = {
    ...cardFields(options),
    title: words.join(' '),
    body: options.body === '-' ? await pipedBody(process.stdin.setEncoding('utf8'), options) : options.body,
    type: type ?? (category === 'attention' ? 'input.needed' : 'message.sent'),
    category,
    group_key: groupKey,
    run_id: options.runId,
    metadata,
    expect_again_in: options.expectAgainIn,
    idempotency_key: idempotencyKey,
  };
  const posted = await actAs(target, 'agent', (client) => client.post(post, { wait }), {
    retryForMs: retryFor,
  });
  printWarnings(posted);
  if (options.json) printJson(posted);
  else console.log(outcomeOf(posted));
}

export function notifyCommand(): Command {
  const command = new Command('notify')
    .description('Post to the feed')
    .argument('<title...>', 'one line that stands alone')
    .option('--body <text>', 'the details, in Markdown; - takes standard input')
    .addOption(redactOption('with --body -, also send what looks like a secret'))
    .option('--group-key <key>', 'names the thing, not the run: posts with one key fold into one card')
    .addOption(runIdOption('the run that this is a step of'))
    .addOption(
      new Option('--ask', 'you are stopped until a person acts; short for --category attention').implies({
        category: 'attention',
      }),
    )
    .addOption(categoryOption('which list it goes in'))
    .option('--type <type>', 'what happened, as dotted words (default: message.sent, or input.needed)');
  withCardOptions(command)
    .option('--metadata <json>', 'any JSON object, shown with the card', json)
    .option('--expect-again-in <time>', 'raise an ask if this group does not fire again within, say, 25h')
    .option('--idempotency-key <key>', 'makes it count once, even if the whole command is run again');
  return withOutcomeOptions(command).action(notify);
}

async function resolve(key: string, options: OutcomeOptions): Promise<void> {
  const { wait, retryFor: retryForMs } = options;
  const outcome = await actAs(chooseTarget(options), 'agent', (client) => client.resolve(key, { wait }), {
    retryForMs,
  });
  printWarnings(outcome);
  const shown = outcome.warnings ? '[redacted]' : key;
  const messages = {
    resolved: `Resolved ${shown}.`,
    nothing_open: `No card is open with the key ${shown}.`,
    queued: `Queued. ${shown} will be resolved shortly.`,
  };
  if (options.json) printJson(outcome);
  else console.log(oneLine(messages[outcome.status]));
}

export function resolveCommand(): Command {
  const command = new Command('resolve')
    .description('Archive your open card with this key; nothing open is no error')
    .argument('<group-key>');
  return withOutcomeOptions(command).action(resolve);
}
