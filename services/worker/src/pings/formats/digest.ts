import {
  describePeriod,
  type DigestLine,
  NOTHING_HAPPENED,
  plainDigestOf,
  sectionsOf,
} from '@agent-center/contracts';
import type { PingContent } from '@agent-center/store/pings';
import { truncateEnd } from './truncate.ts';

/** Thirty such lines and their headings stay below the 4,096 bytes at which ntfy makes a message an attachment. */
const MAX_LINE_BYTES = 120;

const shortened = ({ text }: DigestLine): string => truncateEnd(text, MAX_LINE_BYTES);

/** The dashboard's own address, from the ping's link, which is that address and the ping's path. */
const rootOf = ({ path }: PingContent, link: string): string => link.slice(0, link.length - path.length);

/** For a notification, which has room for one link. It is undefined if the ping is no digest. */
export function shortDigestOf({ digest, time_zone }: PingContent): string | undefined {
  return digest && plainDigestOf(digest, time_zone, shortened);
}

/** For mail, where each line is followed by its link. */
export function linkedDigestOf(content: PingContent, link: string | undefined): string | undefined {
  const { digest, time_zone, text } = content;
  if (!digest || !link) return digest && text;
  const sections = sectionsOf(digest).map(({ title, counts, items }) => {
    const linked = (marker: string) => (line: DigestLine) =>
      `${marker}${line.text}\n  ${rootOf(content, link)}${line.path}`;
    return [title.toUpperCase(), ...counts.map(linked('')), ...items.map(linked('• '))].join('\n');
  });
  return [describePeriod(digest, time_zone), sections.join('\n\n') || NOTHING_HAPPENED].join('\n\n');
}

/** The elements of each of Slack's rich text sections. What an agent wrote is never the text of a link. */
export function slackDigestOf(content: PingContent, link: string | undefined): object[][] | undefined {
  const { digest, time_zone } = content;
  if (!digest) return undefined;
  const plain = (text: string): object => ({ type: 'text', text });
  const linked = ({ text, path }: DigestLine): object =>
    link ? { type: 'link', url: rootOf(content, link) + path, text } : plain(text);
  const sections = sectionsOf(digest).map(({ title, counts, items }) => [
    { type: 'text', text: title, style: { bold: true } },
    ...counts.flatMap((count, index) => [plain(index > 0 ? ', ' : ': '), linked(count)]),
    ...items.flatMap((item) => [
      plain(`\n• ${shortened(item)}`),
      ...(link ? [plain(' '), linked({ text: 'Open', path: item.path })] : []),
    ]),
  ]);
  return [
    [plain(describePeriod(digest, time_zone))],
    ...(sections.length > 0 ? sections : [[plain(NOTHING_HAPPENED)]]),
  ];
}
