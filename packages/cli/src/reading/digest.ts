import { headlineOf, plainDigestOf } from '@agent-center/contracts/digest-wording';
import { Command } from 'commander';
import { lowerCased } from '../common/arguments.ts';
import { oneLine, printJson } from '../common/output.ts';
import { periodOf, withPeriodOptions } from '../common/period.ts';
import { actAs, chooseTarget, type TargetOptions, withTargetOptions } from '../profiles/index.ts';

interface Options extends TargetOptions {
  since?: string;
  until?: string;
  fleet?: string;
  json?: boolean;
}

const EXAMPLES = `
Examples:
  agent-center digest
  agent-center digest --since "2031-05-02 18:00" --fleet payments
  agent-center digest --since 2031-04 --until 2031-04 --json`;

async function printDigest(options: Options): Promise<void> {
  const query = { ...periodOf(options), fleet: options.fleet };
  const target = chooseTarget(options);
  const digest = await actAs(target, 'viewer', (client) => client.digest(query), { retryForMs: 0 });
  if (options.json) return printJson(digest);
  console.log(headlineOf(digest));
  console.log(plainDigestOf(digest, undefined, ({ text }) => oneLine(text)));
  console.log(`\n${oneLine(target.url + digest.path)}`);
}

export function digestCommand(): Command {
  return withTargetOptions(
    withPeriodOptions(new Command('digest').description('Sum up a period, by default the last 24 hours')),
  )
    .option('--fleet <fleet>', 'only this fleet', lowerCased)
    .option('--json', 'print JSON')
    .addHelpText('after', EXAMPLES)
    .action(printDigest);
}
