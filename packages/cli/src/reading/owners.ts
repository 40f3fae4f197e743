import { type Blocker, type Card, type Client, ProblemError } from '@agent-center/client';
import type { OwnerAction } from '@agent-center/contracts';
import { isCause } from '@agent-center/contracts/blockers';
import { shortNameOf } from '@agent-center/contracts/match-name';
import { UserError } from '@agent-center/runtime/user-error';
import { Command, Option } from 'commander';
import { lowerCased } from '../common/arguments.ts';
import { counted, oneLine, printJson } from '../common/output.ts';
import { actAs, chooseTarget, type TargetOptions, withTargetOptions } from '../profiles/index.ts';

interface Options extends TargetOptions {
  takeOver?: boolean;
  blocker?: boolean;
  fleet?: string;
  json?: boolean;
}

interface Request extends Options {
  action: OwnerAction;
  to?: string;
}

function changeCard(client: Client, id: string, { action, to = '', takeOver }: Request): Promise<Card> {
  return action === 'assign' ? client.assign(id, to, { takeOver }) : client[action](id, { takeOver });
}

async function changeBlocker(client: Client, id: string, request: Request): Promise<Blocker> {
  const { action, to, takeOver: take_over, fleet } = request;
  await client.triageBlocker(id, { action, to, take_over, fleet });
  return client.blocker(id, { fleet });
}

async function findBlocker(client: Client, id: string): Promise<Blocker | undefined> {
  try {
    return await client.blocker(id);
  } catch (error) {
    if (error instanceof ProblemError && error.status === 404) return undefined;
    throw error;
  }
}

/** A blocker keeps its first card's id after that card is resolved, and `blockers` goes on printing it. */
async function change(client: Client, id: string, request: Request): Promise<Card | Blocker> {
  if (request.blocker ?? isCause(id)) return changeBlocker(client, id, request);
  try {
    return await changeCard(client, id, request);
  } catch (error) {
    const isClosed = error instanceof ProblemError && error.status === 409 && !error.problem.owner;
    if (isClosed && (await findBlocker(client, id))?.id === id) return changeBlocker(client, id, request);
    throw error;
  }
}

function lineFor({ id, owner, title, ...rest }: Card | Blocker): string {
  const who = owner ? shortNameOf(owner) : 'Nobody';
  if (!('reason' in rest)) return `${who} has card ${id}: ${title}`;
  const left = owner && rest.unowned > 0 ? `, ${rest.unowned} of them not taken` : '';
  return `${who} has blocker ${id} (${counted(rest.cards, 'ask')}${left}): ${title}`;
}

async function report(client: Client, changed: Card | Blocker, { json }: Options): Promise<void> {
  if (json) return printJson(changed);
  const blocker =
    'reason' in changed || !changed.cause || changed.snoozed_until
      ? undefined
      : await findBlocker(client, changed.cause);
  console.log(oneLine(lineFor(blocker?.owner === changed.owner ? blocker : changed)));
}

async function run(id: string, request: Request): Promise<void> {
  const use = async (client: Client): Promise<void> =>
    report(client, await change(client, id, request), request);
  try {
    await actAs(chooseTarget(request), 'viewer', use, { retryForMs: 0 });
  } catch (error) {
    const owner = error instanceof ProblemError && error.problem.owner;
    if (!owner) throw error;
    throw new UserError(
      `${shortNameOf(owner)} already has this. Add --take-over to ${request.action} it all the same.`,
    );
  }
}

function commandFor(action: OwnerAction, description: string): Command {
  const fleet = new Option('--fleet <fleet>', "only this fleet's part of the blocker");
  return withTargetOptions(new Command(action).description(description))
    .argument('<id>', "an ask's, which `feed --ids` shows, or a blocker's", (typed) => typed.trim())
    .option('--take-over', 'even if somebody else has it')
    .option('--blocker', 'the blocker that has this id, even if the card with that id has left it')
    .addOption(fleet.argParser(lowerCased).implies({ blocker: true }))
    .option('--json', 'print the card or the blocker as JSON');
}

export function takeCommand(): Command {
  return commandFor('take', 'Become the owner of an ask, or of its whole blocker').action(
    (id: string, options: Options) => run(id, { ...options, action: 'take' }),
  );
}

export function releaseCommand(): Command {
  return commandFor('release', 'Leave an ask or a blocker with no owner, so that it escalates again').action(
    (id: string, options: Options) => run(id, { ...options, action: 'release' }),
  );
}

export function assignCommand(): Command {
  return commandFor('assign', 'Give an ask or a blocker to a person, who is pinged')
    .argument('<person>', "a viewer's label, an email address, or me")
    .action((id: string, to: string, options: Options) => run(id, { ...options, action: 'assign', to }));
}
