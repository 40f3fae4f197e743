import type { Blocker, Card } from '@agent-center/client';
import type { Roles } from '@agent-center/contracts';
import { ageOf, counted } from '../common/output.ts';
import { clicksOn, isUnread } from './clicks.ts';
import type { Item } from './lines.ts';
import { isBlockerRow, type Row } from './rows.ts';

export interface Feed {
  url: string;
  /** Version 1.0.0 of the server sends none, and lets every viewer triage. */
  roles?: Roles;
  /** The first rows of a list, and how many it has. */
  needsYou: { rows: Row[]; total: number };
  unreadActivity: { rows: Row[]; total: number };
}

interface Description {
  title: string;
  facts: (string | false)[];
  /** A click on the row itself follows the first. */
  links: Item[];
}

const urgencyOf = ({ priority }: Row): string | false => ['high', 'urgent'].includes(priority) && priority;

function describeCard(card: Card, url: string): Description {
  const source = card.source_link ? [{ text: `Open in ${card.source_app}`, link: card.source_link }] : [];
  const repeats = card.occurrences > 1 && `×${card.occurrences}`;
  return {
    title: card.title,
    facts: [`${ageOf(card.last_seen_at)} ago`, repeats, urgencyOf(card), card.agent_name],
    links: [
      ...source,
      ...card.actions.map(({ label, url: link }) => ({ text: `↗ ${label}`, link })),
      { text: 'Open in Agent Center', link: `${url}/all?card=${encodeURIComponent(card.id)}` },
    ],
  };
}

/** A blocker has none of its cards' links, since each of those belongs with that card's own words. */
function describeBlocker(blocker: Blocker, url: string): Description {
  const { cause, title, agents, cards, fleets, resolved, waiting_since } = blocker;
  return {
    title: `${counted(agents, 'agent')}: ${title}`,
    facts: [
      `${counted(cards, 'ask')} for ${ageOf(waiting_since)}`,
      urgencyOf(blocker),
      fleets > 1 && `${fleets} fleets`,
      resolved > 0 && `${counted(resolved, 'agent')} resolved`,
    ],
    links: [{ text: 'Open in Agent Center', link: `${url}/?card=blocker-${encodeURIComponent(cause)}` }],
  };
}

/** `self` is the command that runs this plugin again. */
function rowItem(row: Row, { url, roles }: Feed, self: string[]): Item {
  const { title, facts, links } = isBlockerRow(row) ? describeBlocker(row, url) : describeCard(row, url);
  return {
    text: `${isUnread(row) ? '●' : '○'} ${title}`,
    link: links[0]?.link,
    items: [
      { text: facts.filter(Boolean).join(' · ') },
      ...links,
      ...clicksOn(row, roles).map(({ label, argument }) => ({
        text: label,
        run: [...self, '--click', argument],
      })),
    ],
  };
}

export function menuOf(feed: Feed, self: string[]): Item[][] {
  const { url, needsYou, unreadActivity } = feed;
  const section = (text: string, link: string, { rows, total }: Feed['needsYou']): Item[] => [
    { text, link },
    ...rows.map((row) => rowItem(row, feed, self)),
    ...(total > rows.length ? [{ text: `and ${total - rows.length} more…`, link }] : []),
  ];
  return [
    section(needsYou.total ? `Needs you: ${needsYou.total}` : 'Nothing needs you', `${url}/`, needsYou),
    unreadActivity.rows.length > 0
      ? section(`Unread activity: ${unreadActivity.total}`, `${url}/activity`, unreadActivity)
      : [],
    [{ text: 'Open Agent Center', link: `${url}/` }],
  ];
}
