// There are no schemas here, so that the dashboard and the command can word a digest without loading any.
import type { Digest, DigestCard, DigestCount, LoudSource } from './digest.ts';
import type { DigestSchedule } from './schedule.ts';
import { WEEKDAYS, type Weekday } from './weekdays.ts';

export { daysIn } from './weekdays.ts';
export { WEEKDAYS, type Weekday };

export const nameOfDay = (day: Weekday): string => day.charAt(0).toUpperCase() + day.slice(1);

/** Such as "on Mon, Thu at 09:00 Europe/Lisbon". */
export function describeSchedule({ days, at, time_zone }: DigestSchedule): string {
  const named = { [WEEKDAYS.join()]: 'every day', [WEEKDAYS.slice(0, 5).join()]: 'on weekdays' };
  return `${named[days.join()] ?? `on ${days.map(nameOfDay).join(', ')}`} at ${at} ${time_zone}`;
}

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** With no `timeZone`, the times are in that of this process. */
export function describePeriod({ since, until, fleet }: Digest, timeZone?: string): string {
  const format = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short', timeZone });
  const times = [since, until].map((time) => format.format(new Date(time))).join(' to ');
  return `${times} (${timeZone ?? format.resolvedOptions().timeZone})${fleet ? `, fleet ${fleet}` : ''}`;
}

export function describeLoudness({ id, count, usual }: LoudSource): string {
  const before = usual > 0 ? `usually up to ${usual.toLocaleString('en')}` : 'usually none';
  return `${counted(count, id ? 'post' : 'card')}, ${before}`;
}

/** It holds only counts, and so nothing that an agent wrote. */
export function headlineOf({ waiting, runs }: Digest): string {
  const parts = [
    waiting.asks.count > 0 ? `${counted(waiting.asks.count, 'ask')} waiting` : 'nothing waiting',
    runs.failed.count > 0 && `${counted(runs.failed.count, 'run')} failed`,
    runs.lost.count > 0 && `${counted(runs.lost.count, 'run')} lost`,
  ];
  return `Digest: ${parts.filter(Boolean).join(', ')}`;
}

/** Whether nothing happened in the period, and nothing waits. */
export function isEmptyDigest({ waiting, came, settled, runs, ...rest }: Digest): boolean {
  const counts = [
    waiting.asks,
    waiting.snoozed,
    came.asks,
    came.activity,
    settled.asks,
    runs.failed,
    runs.lost,
  ];
  return counts.every(({ count }) => count === 0) && rest.new.length === 0 && !rest.loud?.length;
}

export interface DigestLine {
  text: string;
  path: string;
}

export interface DigestSection {
  title: string;
  /** These are in our words alone, and so may be the text of links. */
  counts: DigestLine[];
  /** These quote agents. */
  items: DigestLine[];
}

const countLines = ({ count, path }: DigestCount, noun: string): DigestLine[] =>
  count > 0 ? [{ text: counted(count, noun), path }] : [];

const itemLine = (text: string, path: string): DigestLine => ({
  text: text.replace(/[\s\p{Cc}]+/gu, ' '),
  path,
});

const cardLine = ({ agent_name, title, path }: DigestCard): DigestLine =>
  itemLine(`${agent_name}: ${title}`, path);

function loudLine(source: LoudSource): DigestLine {
  const { agent_name, title, path } = source;
  return itemLine(`${agent_name} (${describeLoudness(source)})${title ? `: ${title}` : ''}`, path);
}

/** A digest as lines of text, for a message or a terminal. A section with nothing to tell is left out. */
export function sectionsOf(digest: Digest): DigestSection[] {
  const { waiting, came, settled, blockers, runs } = digest;
  const sections: DigestSection[] = [
    {
      title: 'Still waiting',
      counts: [...countLines(waiting.asks, 'ask'), ...countLines(waiting.snoozed, 'snoozed ask')],
      items: waiting.items.map(cardLine),
    },
    {
      title: 'Blockers',
      counts: countLines(blockers, 'blocker'),
      items: blockers.items.map(({ agents, title, cleared_at, path }) =>
        itemLine(`${counted(agents, 'agent')}${cleared_at ? ' (cleared)' : ''}: ${title}`, path),
      ),
    },
    {
      title: 'Runs',
      counts: [...countLines(runs.failed, 'failed run'), ...countLines(runs.lost, 'lost run')],
      items: runs.items.map(({ agent_name, title, state, detail, path }) =>
        itemLine(`${agent_name} (${state}): ${title}${detail ? ` · ${detail}` : ''}`, path),
      ),
    },
    {
      title: 'Came',
      counts: [...countLines(came.asks, 'ask'), ...countLines(came.activity, 'activity card')],
      items: [],
    },
    { title: 'Settled', counts: countLines(settled.asks, 'ask'), items: settled.items.map(cardLine) },
    { title: 'New', counts: [], items: digest.new.map(cardLine) },
    { title: 'Unusually loud', counts: [], items: digest.loud?.map(loudLine) ?? [] },
  ];
  return sections.filter(({ counts, items }) => counts.length + items.length > 0);
}

export const NOTHING_HAPPENED = 'Nothing happened, and nothing waits.';

/** The sections as plain text. `writeLine` can shorten a line, or add its link. */
export function plainDigestOf(
  digest: Digest,
  timeZone: string | undefined,
  writeLine: (line: DigestLine) => string = ({ text }) => text,
): string {
  const sections = sectionsOf(digest).map(({ title, counts, items }) => {
    const heading = counts.length > 0 ? `${title}: ${counts.map(writeLine).join(', ')}` : title;
    return [heading, ...items.map((item) => `• ${writeLine(item)}`)].join('\n');
  });
  return [describePeriod(digest, timeZone), ...(sections.length > 0 ? sections : [NOTHING_HAPPENED])].join(
    '\n\n',
  );
}
