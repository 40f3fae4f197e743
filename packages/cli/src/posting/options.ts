import type { Category, NewPost, Priority } from '@agent-center/client';
import { UserError } from '@agent-center/runtime/user-error';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { duration, priorityOption, repeated } from '../common/arguments.ts';
import { type TargetOptions, withTargetOptions } from '../profiles/index.ts';

export interface SendOptions extends TargetOptions {
  retryFor: number;
}

export function withSendOptions(command: Command): Command {
  return withTargetOptions(command).addOption(
    new Option('--retry-for <time>', 'how long to keep trying if the server is away or busy')
      .argParser(duration)
      .default(10_000, '10s'),
  );
}

/** What a command that sends one message can be told about its answer. */
export interface OutcomeOptions extends SendOptions {
  wait: boolean;
  json?: boolean;
}

export function withOutcomeOptions(command: Command): Command {
  return withSendOptions(command)
    .option('--no-wait', 'return as soon as the queue holds it')
    .option('--json', 'print JSON');
}

/** `wrap` sets this for its job, so that what the job posts becomes the steps of its run. */
export const RUN_ID_VARIABLE = 'AGENT_CENTER_RUN_ID';

export const runIdOption = (description: string): Option =>
  new Option('--run-id <id>', description).env(RUN_ID_VARIABLE);

export const redactOption = (description = 'also send what looks like a secret'): Option =>
  new Option('--no-redact', description);

/** What both `notify` and `wrap` can say about a card. */
export interface CardOptions {
  priority?: Priority;
  blockedOn?: string;
  link?: string;
  app?: string;
  tag?: string[];
  action?: NewPost['actions'];
}

function actions(typed: string, earlier: NewPost['actions'] = []): NewPost['actions'] {
  const [, label, url] = /^(.+?)=\s*(https?:.*)$/is.exec(typed) ?? [];
  if (!label || !url) throw new InvalidArgumentError('Write it as LABEL=https://…');
  return [...earlier, { label, url }];
}

function refuseBlockedActivity(command: Command): void {
  const { blockedOn, category } = command.opts<CardOptions & { category?: Category }>();
  if (blockedOn && category === 'activity')
    throw new UserError('Only an ask can be blocked. Leave out --blocked-on, or --category activity.');
}

export function withCardOptions(command: Command): Command {
  return command
    .addOption(
      new Option(
        '--blocked-on <obstacle>',
        'makes it an ask, in one row with all that name this obstacle, such as "github.com credentials"',
      ).implies({ category: 'attention' }),
    )
    .hook('preAction', refuseBlockedActivity)
    .addOption(priorityOption('how soon it matters'))
    .option('--link <url>', 'where a person can see the work or reply')
    .option('--app <name>', 'the tool where the work lives (default: from the link)')
    .option('--tag <tag>', 'a label to filter by; repeat it for more', repeated)
    .option('--action <label=url>', 'one more link, shown as a button; repeat it for more', actions);
}

export function cardFields({ priority, blockedOn, link, app, tag, action }: CardOptions): Partial<NewPost> {
  return { priority, blocked_on: blockedOn, source_link: link, source_app: app, tags: tag, actions: action };
}
