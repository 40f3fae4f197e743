import { text as readAll } from 'node:stream/consumers';
import type { Client, TimelineEntry, Warned } from '@agent-center/client';
import type { Period } from '@agent-center/contracts';
import { isCause } from '@agent-center/contracts/blockers';
import { actorNameOf, type Formats, wordingOf } from '@agent-center/contracts/timeline-wording';
import { UserError } from '@agent-center/runtime/user-error';
import { Command, Option } from 'commander';
import { lowerCased, wholeNumber } from '../common/arguments.ts';
import { localTime, oneLine, printJson, printWarnings } from '../common/output.ts';
import { periodOf, withPeriodOptions } from '../common/period.ts';
import { actAs, chooseTarget, type TargetOptions, withTargetOptions } from '../profiles/index.ts';

interface Options extends TargetOptions, Period {
  blocker?: boolean;
  fleet?: string;
  json?: boolean;
}

const MAX_PAGE = 200;

const FORMATS: Formats = { name: actorNameOf, time: localTime, count: String };

/** A blocker has its first card's id, so only a cause names one by itself. */
const isOnBlocker = (id: string, { blocker }: Options): boolean => blocker ?? isCause(id);

function linesOf(entry: TimelineEntry): string[] {
  const { actor, text } = wordingOf(entry, FORMATS);
  const time = localTime(entry.at);
  const details = [
    entry.kind === 'fired' && entry.count > 1 ? `, last at ${localTime(entry.last_at)}` : '',
    entry.card_id ? ` (card ${entry.card_id})` : '',
  ];
  // A note is indented, so that none of its lines can pass for an entry.
  const note = entry.kind === 'note' ? entry.text.split('\n') : [];
  return [
    `${time}  ${actor ? `${actor} ` : ''}${text}${details.join('')}`,
    ...note.map((line) => `${' '.repeat(time.length)}    ${line}`.trimEnd()),
  ].map(oneLine);
}

async function latestEntries(
  client: Client,
  id: string,
  count: number,
  options: Options,
): Promise<TimelineEntry[]> {
  const query = { ...periodOf(options), order: 'newest', limit: Math.min(count, MAX_PAGE) } as const;
  const all = isOnBlocker(id, options)
    ? client.blockerTimeline(id, { ...query, fleet: options.fleet })
    : client.timeline(id, query);
  const entries: TimelineEntry[] = [];
  for await (const entry of all) if (entries.push(entry) === count) break;
  return entries;
}

async function timeline(id: string, options: Options & { limit: number }): Promise<void> {
  const { limit } = options;
  // Fetching one more than is shown reveals whether there are more.
  const found = await actAs(
    chooseTarget(options),
    'viewer',
    (client) => latestEntries(client, id, limit + 1, options),
    { retryForMs: 0 },
  );
  const entries = found.slice(0, limit).reverse();
  if (found.length > limit) console.error(`These are the latest ${limit}. Raise --limit for earlier ones.`);
  if (options.json) printJson(entries);
  else console.log(entries.flatMap(linesOf).join('\n') || 'Nothing is recorded.');
}

async function note(id: string, words: string[], options: Options): Promise<void> {
  const typed = words.join(' ');
  const text = typed === '-' ? await readAll(process.stdin) : typed;
  if (!text.trim())
    throw new UserError('The note is empty. Give its text, or - to read it from standard input.');
  const onBlocker = isOnBlocker(id, options);
  const leave = (client: Client): Promise<TimelineEntry & Warned> =>
    onBlocker ? client.addBlockerNote(id, text, { fleet: options.fleet }) : client.addNote(id, text);
  const entry = await actAs(chooseTarget(options), 'viewer', leave, { retryForMs: 0 });
  printWarnings(entry);
  if (options.json) printJson(entry);
  else console.log(oneLine(`Your note is on ${onBlocker ? 'blocker' : 'card'} ${id}.`));
}

function commandOn(name: string, description: string): Command {
  const fleet = new Option('--fleet <fleet>', "only this fleet's part of the blocker");
  return withTargetOptions(new Command(name).description(description))
    .argument('<id>', "the card's, which `feed --ids` shows", (typed) => typed.trim())
    .option('--blocker', 'the blocker that has this id, or this card in it')
    .addOption(fleet.argParser(lowerCased).implies({ blocker: true }))
    .option('--json', 'print JSON');
}

export function noteCommand(): Command {
  return commandOn('note', 'Leave a note for your team on a card or a blocker')
    .argument('<text...>', 'Markdown, or - to read it from standard input')
    .action(note);
}

export function timelineCommand(): Command {
  return withPeriodOptions(commandOn('timeline', 'Show what happened to a card or a blocker, and who did it'))
    .option('--limit <count>', 'how many of the latest entries', wholeNumber, 50)
    .action(timeline);
}
