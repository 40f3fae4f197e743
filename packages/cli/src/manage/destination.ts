import type { Client, Input } from '@agent-center/client';
import type { Destination, DestinationKind, Ping } from '@agent-center/contracts';
import { UserError } from '@agent-center/runtime/user-error';
import { Command } from 'commander';
import { choiceOption, lowerCased } from '../common/arguments.ts';
import { setting } from '../common/environment.ts';
import { ageOf, oneLine, printJson, printTable } from '../common/output.ts';
import { asOperator, manageCommand, type ManageOptions } from './connect.ts';
import { findNamed } from './find-named.ts';

interface AddOptions extends ManageOptions {
  name?: string;
  fleet?: string;
  agent?: string;
  type?: string;
  tag?: string;
  sourceApp?: string;
  asks?: boolean;
  minPriority?: Destination['min_priority'];
  escalationsOnly?: boolean;
  ntfyToken?: string;
  routingKey?: string;
}

const EXAMPLES = `
Examples:
  agent-center destination add slack https://hooks.slack.com/services/… --asks --min-priority high
  agent-center destination add email lead@example.com ops@example.com --name Leads --escalations-only
  PAGERDUTY_ROUTING_KEY=… agent-center destination add pagerduty --name PagerDuty --fleet prod`;

/** The kind, and which fields suit it, are left for the server to check. */
function bodyOf(
  kind: string,
  addresses: string[],
  options: AddOptions,
): Input<'POST /api/v1/destinations'>['body'] {
  const { name, fleet, agent, type, tag, sourceApp, asks, minPriority, escalationsOnly, ntfyToken } = options;
  if (kind !== 'email' && addresses.length > 1)
    throw new UserError('Give one address. Only email takes several.');
  return {
    kind: kind as DestinationKind,
    ...(kind === 'email' ? { to: addresses } : { url: addresses[0] }),
    name,
    token: ntfyToken,
    routing_key: options.routingKey ?? (kind === 'pagerduty' ? setting('PAGERDUTY_ROUTING_KEY') : undefined),
    match: { fleet, agent, type, tag, source_app: sourceApp, category: asks ? 'attention' : undefined },
    min_priority: minPriority,
    escalations_only: escalationsOnly,
  };
}

async function findDestination(client: Client, typed: string): Promise<Destination> {
  const { items } = (await client.call('GET /api/v1/destinations')).body;
  return findNamed(items, typed, 'destination');
}

function describeCards({ match, min_priority, escalations_only }: Destination): string {
  if (escalations_only) return 'escalations only';
  const limits = Object.entries(match).map(([field, value]) => `${field}=${value}`);
  if (min_priority !== 'min') limits.push(`priority>=${min_priority}`);
  return limits.join(' ') || 'everything';
}

const describePing = (ping: Ping | null): string =>
  ping ? `${ping.status === 'sent' ? 'sent' : 'failing'}, ${ageOf(ping.created_at)} ago` : 'none';

function addCommand(): Command {
  return manageCommand('add', 'Add a destination')
    .argument('<kind>', 'slack, ntfy, webhook, pagerduty or email', lowerCased)
    .argument('[address...]', 'its URL, or for email the recipients; PagerDuty needs one only for the EU')
    .option('--name <name>', 'what escalations and timelines call it')
    .option('--routing-key <key>', "PagerDuty's integration key (default: PAGERDUTY_ROUTING_KEY)")
    .option('--ntfy-token <token>', 'an access token for ntfy')
    .option('--escalations-only', 'send it only the steps of escalations')
    .option('--fleet <fleet>', "only this fleet's cards")
    .option('--agent <slug>', "only this agent's")
    .option('--type <type>', 'only this type, where * stands for any characters')
    .option('--tag <tag>', 'only those with this tag')
    .option('--source-app <app>', 'only those from this app')
    .option('--asks', 'only asks')
    .addOption(
      choiceOption('--min-priority <priority>', 'leave out lower ones', [
        'min',
        'low',
        'normal',
        'high',
        'urgent',
      ]),
    )
    .addHelpText('after', EXAMPLES)
    .action(async (kind: string, addresses: string[], options: AddOptions) => {
      const input = { body: bodyOf(kind, addresses, options) };
      const { body } = await asOperator(options, (client) => client.call('POST /api/v1/destinations', input));
      if (options.json) return printJson(body);
      console.log(oneLine(`Added ${body.name}, which gets ${describeCards(body)}.`));
      if (body.secret) console.log(`Its signing secret is shown only now:\n\n  ${body.secret}\n`);
    });
}

export function destinationCommand(): Command {
  const list = manageCommand('list', 'List destinations').action(async (options: ManageOptions) => {
    const { items } = (await asOperator(options, (client) => client.call('GET /api/v1/destinations'))).body;
    if (options.json) return printJson(items);
    printTable(
      items,
      {
        NAME: ({ name }) => name,
        KIND: ({ kind }) => kind,
        TO: ({ to, host }) => to?.join(', ') ?? host,
        GETS: describeCards,
        'LAST PING': ({ last_ping }) => describePing(last_ping),
        ID: ({ id }) => id,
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
      if (options.json) printJson(ping);
      if (ping.status === 'failed') throw new UserError(`The test failed. ${ping.detail}`);
      if (ping.status === 'pending')
        throw new UserError('The test has not gone out yet. It is slow to answer, or no worker is running.');
      if (!options.json) console.log('The test was sent.');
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
    .addCommand(test)
    .addCommand(remove);
}
