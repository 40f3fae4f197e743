import type { Client, Input } from '@agent-center/client';
import type {
  Destination,
  DestinationKind,
  DestinationWithSecret,
  Period,
  Ping,
} from '@agent-center/contracts';
import { describeSchedule } from '@agent-center/contracts/digest-wording';
import { UserError } from '@agent-center/runtime/user-error';
import { Command } from 'commander';
import { lowerCased } from '../common/arguments.ts';
import { setting } from '../common/environment.ts';
import { ageOf, oneLine, printJson, printTable } from '../common/output.ts';
import { periodOf, withPeriodOptions } from '../common/period.ts';
import { loadSources } from '../config/sources.ts';
import { asOperator, manageCommand, type ManageOptions } from './connect.ts';
import { digestFieldsOf, type DigestOptions, withDigestOptions } from './digest-options.ts';
import { findNamed, requireChange } from './find-named.ts';
import {
  describeMatch,
  matchOf,
  type MatchOptions,
  minPriorityOption,
  withAnyOption,
  withMatchOptions,
} from './match-options.ts';

interface DestinationOptions extends ManageOptions, MatchOptions, DigestOptions {
  name?: string;
  minPriority?: Destination['min_priority'];
  escalationsOnly?: boolean;
  ntfyToken?: string | false;
  routingKey?: string | true;
  rotateSecret?: boolean;
}

const EXAMPLES = `
Examples:
  agent-center destination add slack https://hooks.slack.com/services/… --asks --min-priority high
  agent-center destination add email lead@example.com ops@example.com --name Leads --escalations-only
  agent-center destination add email team@example.com --digest 09:00 --digest-days mon-fri --digests-only
  PAGERDUTY_ROUTING_KEY=… agent-center destination add pagerduty --name PagerDuty --fleet prod`;

const KEY_SETTING = 'PAGERDUTY_ROUTING_KEY';

function routingKeyOf({ routingKey }: DestinationOptions): string | undefined {
  const key = routingKey === true ? setting(KEY_SETTING) : routingKey;
  if (routingKey === true && !key)
    throw new UserError(`Give the key after --routing-key, or set ${KEY_SETTING}.`);
  return key;
}

/** The kind, and which fields suit it, are left for the server to check. */
function bodyOf(
  { kind, match, digest }: Pick<Destination, 'kind' | 'match' | 'digest'>,
  addresses: string[],
  options: DestinationOptions,
): Input<'PATCH /api/v1/destinations/:id'>['body'] & object {
  const { name, minPriority, escalationsOnly, ntfyToken, rotateSecret } = options;
  if (kind !== 'email' && addresses.length > 1)
    throw new UserError('Give one address. Only email takes several.');
  return {
    ...(kind === 'email' && addresses.length > 0 ? { to: addresses } : { url: addresses[0] }),
    name,
    token: ntfyToken === false ? null : ntfyToken,
    routing_key: routingKeyOf(options),
    rotate_secret: rotateSecret,
    match: matchOf(options, match),
    min_priority: minPriority,
    escalations_only: escalationsOnly,
    ...digestFieldsOf(options, digest),
  };
}

async function findDestination(client: Client, typed: string): Promise<Destination> {
  const { items } = (await client.call('GET /api/v1/destinations')).body;
  return findNamed(items, typed, 'destination');
}

function describeCards({ match, min_priority, escalations_only, digest, digests_only }: Destination): string {
  const cards = escalations_only ? 'escalations only' : describeMatch(match, min_priority) || 'everything';
  if (!digest) return cards;
  const digests = `a digest${match.fleet ? ` of ${match.fleet}` : ''} ${describeSchedule(digest)}`;
  return digests_only ? `only ${digests}` : `${cards}, and ${digests}`;
}

const describePing = (ping: Ping | null): string =>
  ping ? `${ping.status === 'sent' ? 'sent' : 'failing'}, ${ageOf(ping.created_at)} ago` : 'none';

function printSaved(verb: string, destination: DestinationWithSecret, { json }: ManageOptions): void {
  if (json) return printJson(destination);
  const { name, secret } = destination;
  console.log(oneLine(`${verb} ${name}, which gets ${describeCards(destination)}.`));
  if (secret) console.log(`Its signing secret is shown only now:\n\n  ${secret}\n`);
}

function withDestinationOptions(command: Command): Command {
  return withDigestOptions(withMatchOptions(command))
    .option('--asks', 'only asks')
    .addOption(minPriorityOption())
    .option('--name <name>', 'what escalations and timelines call it')
    .option('--ntfy-token <token>', 'an access token for ntfy')
    .option('--escalations-only', 'send it only the steps of escalations');
}

function addCommand(): Command {
  return withDestinationOptions(manageCommand('add', 'Add a destination'))
    .argument('<kind>', 'slack, ntfy, webhook, pagerduty or email', lowerCased)
    .argument('[address...]', 'its URL, or for email the recipients; PagerDuty needs one only for the EU')
    .option('--routing-key <key>', "PagerDuty's integration key (default: PAGERDUTY_ROUTING_KEY)")
    .addHelpText('after', EXAMPLES)
    .action(async (kind: DestinationKind, addresses: string[], options: DestinationOptions) => {
      const routingKey = options.routingKey ?? (kind === 'pagerduty' ? setting(KEY_SETTING) : undefined);
      const fields = bodyOf({ kind, match: {}, digest: null }, addresses, { ...options, routingKey });
      const input = { body: { ...fields, kind } } as Input<'POST /api/v1/destinations'>;
      const { body } = await asOperator(options, (client) => client.call('POST /api/v1/destinations', input));
      printSaved('Added', body, options);
    });
}

function changeCommand(): Command {
  return withAnyOption(
    withDestinationOptions(manageCommand('change', 'Change a destination. What you do not name stays')),
  )
    .argument('<name>', 'or its id')
    .argument('[address...]', 'a new URL, or for email all the recipients')
    .option('--no-escalations-only', 'send it the cards that it matches too')
    .option('--no-digest', 'send it no more digests')
    .option('--no-digests-only', 'send it the cards that it matches too')
    .option('--no-ntfy-token', 'use no access token for ntfy')
    .option(
      '--routing-key [key]',
      `a new integration key for PagerDuty (default with no key: ${KEY_SETTING})`,
    )
    .option('--rotate-secret', "replace a webhook's signing secret, and print the new one")
    .action(async (typed: string, addresses: string[], options: DestinationOptions) => {
      const changed = await asOperator(options, async (client) => {
        const destination = await findDestination(client, typed);
        const change = bodyOf(destination, addresses, options);
        requireChange(change, 'a new address or --min-priority');
        return client.changeDestination(destination.id, change);
      });
      printSaved('Changed', changed, options);
    });
}

function reportSent(what: string, ping: Ping, { json }: ManageOptions): void {
  if (json) printJson(ping);
  if (ping.status === 'failed') throw new UserError(`The ${what} failed. ${ping.detail}`);
  if (ping.status === 'pending')
    throw new UserError(
      `The ${what} has not gone out yet. ${ping.detail ? `It will be tried again. ${ping.detail}` : 'It is slow to answer, or no worker is running.'}`,
    );
  if (!json) console.log(`The ${what} was sent.`);
}

function sendDigestCommand(): Command {
  return withPeriodOptions(
    manageCommand('digest', 'Send a digest now, by default of the time since the last one'),
  )
    .argument('<name>', 'or its id')
    .action(async (typed: string, options: ManageOptions & Period) => {
      const period = periodOf(options);
      const send = async (client: Client): Promise<Ping> =>
        client.sendDigest((await findDestination(client, typed)).id, period);
      reportSent('digest', await asOperator(options, send), options);
    });
}

export function destinationCommand(): Command {
  const list = manageCommand('list', 'List destinations').action(async (options: ManageOptions) => {
    const [{ body }, sources] = await asOperator(options, (client) =>
      Promise.all([client.call('GET /api/v1/destinations'), loadSources(client, 'destination')]),
    );
    if (options.json) return printJson(body.items);
    printTable(
      body.items,
      {
        NAME: ({ name }) => name,
        KIND: ({ kind }) => kind,
        TO: ({ to, host }) => to?.join(', ') ?? host,
        GETS: describeCards,
        'LAST PING': ({ last_ping }) => describePing(last_ping),
        ID: ({ id }) => id,
        SOURCE: ({ id }) => sources.get(id),
      },
      'No destinations yet. Add one with `agent-center destination add`.',
    );
  });

  const test = manageCommand('test', 'Send a test, and say what came of it')
    .argument('<name>', 'or its id')
    .action(async (typed: string, options: ManageOptions) => {
      const { body: ping } = await asOperator(options, async (client) => {
        const { id } = await findDestination(client, typed);
        return client.call('POST /api/v1/destinations/:id/test', { params: { id } });
      });
      reportSent('test', ping, options);
    });

  const remove = manageCommand('delete', 'Delete a destination and its log')
    .argument('<name>', 'or its id')
    .action(async (typed: string, options: ManageOptions) => {
      const { id, name } = await asOperator(options, async (client) => {
        const found = await findDestination(client, typed);
        await client.call('DELETE /api/v1/destinations/:id', { params: { id: found.id } });
        return found;
      });
      if (options.json) printJson({ deleted: id });
      else console.log(`Deleted ${oneLine(name)}.`);
    });

  return new Command('destination')
    .description('Manage where pings and escalations go')
    .addCommand(addCommand())
    .addCommand(list)
    .addCommand(changeCommand())
    .addCommand(test)
    .addCommand(sendDigestCommand())
    .addCommand(remove);
}
