import type { SignedOut } from '@agent-center/contracts';
import { describeRoles } from '@agent-center/contracts/roles';
import { Command } from 'commander';
import { ageOf, counted, oneLine, printJson, printTable } from '../common/output.ts';
import { asOperator, manageCommand, type ManageOptions } from './connect.ts';

function describeSignOut({ name, sessions, devices, released, token_revoked }: SignedOut): string[] {
  const lines = [
    `Signed out ${name}: ended ${counted(sessions, 'session')}, removed ${counted(devices, 'device')} and released ${counted(released, 'ask')}.`,
  ];
  if (token_revoked) lines.push('Their token is revoked.');
  else if (name === 'admin')
    lines.push('The password still works. To keep someone out, change ADMIN_PASSWORD.');
  else if (!name.startsWith('viewer:'))
    lines.push('They can sign on again. To keep them out, remove them at your identity provider.');
  return lines;
}

export function peopleCommand(): Command {
  const list = manageCommand('list', 'List everyone, with their roles, asks, sessions and devices').action(
    async (options: ManageOptions) => {
      const people = await asOperator(options, (client) => client.people());
      if (options.json) return printJson(people);
      printTable(
        people,
        {
          NAME: ({ name }) => name,
          STATUS: ({ status }) => status.replace('_', ' '),
          ASKS: ({ asks }) => String(asks),
          SESSIONS: ({ sessions }) => String(sessions),
          DEVICES: ({ devices }) => String(devices.length),
          'SIGNED ON': ({ signed_on_at }) => (signed_on_at ? `${ageOf(signed_on_at)} ago` : '-'),
          ROLES: ({ is_admin, roles }) => (is_admin ? 'admin' : describeRoles(roles) || '-'),
        },
        'Nobody has signed on yet.',
      );
    },
  );

  const assignees = manageCommand('assignees', 'List the people who can be given an ask')
    .option('--fleet <fleet>', 'only those of this fleet')
    .action(async (options: ManageOptions & { fleet?: string }) => {
      const people = await asOperator(options, (client) => client.assignees(options.fleet));
      if (options.json) printJson(people);
      else printTable(people, { NAME: ({ name }) => name }, 'Nobody can be given an ask there.');
    });

  const signOut = manageCommand(
    'sign-out',
    "End a person's sessions and devices, revoke a viewer's token, and release their asks",
  )
    .argument('<name>', "a viewer's label, an email address, or a name from `people list`")
    .action(async (name: string, options: ManageOptions) => {
      const ended = await asOperator(options, (client) => client.signOutPerson(name));
      if (options.json) printJson(ended);
      else console.log(describeSignOut(ended).map(oneLine).join('\n'));
    });

  return new Command('people')
    .description('List the people who use the feed, and sign one out')
    .addCommand(list, { isDefault: true })
    .addCommand(assignees)
    .addCommand(signOut);
}
