import { type Card, EVERY_FLEET } from '@agent-center/contracts';
import { withEditedItems } from '../digest/ping-content.ts';
import { fingerprintOf } from '../feed/fingerprint.ts';
import { allows } from '../grant.ts';
import { listKnownPeople } from '../people/known-people.ts';
import type { PingContent } from '../pings/pings.ts';
import type { SummaryDraft } from '../pings/summary-drafts.ts';
import { sql } from '../sql.ts';
import { renameOfCause } from './causes.ts';
import { asDocument, eraseRows, type Pass, scopes } from './erase-rows.ts';

export interface PingRow {
  destination_id: string;
  news: PingContent;
  status: string;
  detail: string | null;
  /** In UTC, without saying so. */
  created_at: string;
}

function erasedCard({ eraser, grant }: Pass, card: Card): Card {
  const erased = allows(grant, card.fleet) ? eraser.fromDocument(card) : card;
  if (erased === card) return card;
  const rename = renameOfCause(eraser, card);
  const cause = rename && rename.old === card.cause ? rename.new : card.cause;
  return { ...erased, cause, fingerprint: fingerprintOf(erased.title, erased.category) };
}

/** A digest's own words are made from its items, each of which belongs to a fleet. */
function erasedDigest({ eraser, grant }: Pass, { news, detail }: PingRow): Partial<PingRow> | undefined {
  const erased = withEditedItems(news, (item) =>
    allows(grant, item.fleet) ? eraser.fromDocument(item) : item,
  );
  const erasedDetail =
    detail && allows(grant, news.digest?.fleet ?? EVERY_FLEET) ? eraser.erase(detail) : detail;
  return erased === news && erasedDetail === detail ? undefined : { news: erased, detail: erasedDetail };
}

/**
 * A summary can quote several fleets, and its own words are made from its cards. For the admin of some of those
 * fleets, it holds the text only if one of their cards does.
 */
function erasedPing(pass: Pass, { news, detail }: PingRow): Partial<PingRow> | undefined {
  const { eraser, grant } = pass;
  const { cards: quoted, ...rest } = news;
  const cards = quoted.map((card) => erasedCard(pass, card));
  const isInCard = cards.some((card, index) => card !== quoted[index]);
  const fleets = [...quoted.map(({ fleet }) => fleet), ...(news.incident?.fleets ?? [])];
  const isWhollyGranted =
    grant === 'all' || (fleets.length > 0 && fleets.every((fleet) => allows(grant, fleet)));
  if (!isInCard && !isWhollyGranted) return undefined;

  const fields = { rest, detail };
  const erased = eraser.fromDocument(fields);
  if (!isInCard && erased === fields) return undefined;
  let { path, about } = news;
  for (const [index, { cause: old }] of quoted.entries()) {
    const cause = cards[index]?.cause;
    if (!old || !cause) continue;
    path = path.replace(old, cause);
    about = about?.map((subject) =>
      'cause' in subject && subject.cause === old ? { ...subject, cause } : subject,
    );
  }
  return { news: { ...erased.rest, cards, path, about }, detail: erased.detail };
}

/** A ping is stored whole and is cut short only as it is sent, so this includes those that were sent just a part. */
async function recordRecipients({ db, eraser, findings }: Pass, pings: PingRow[]): Promise<void> {
  const destinations = await db.destination.findMany({
    where: { id: { in: pings.map(({ destination_id }) => destination_id) } },
    select: { id: true, name: true, kind: true, owner: true },
  });
  const people = destinations.some(({ owner }) => owner) ? await listKnownPeople(db) : [];
  for (const { id, name, kind, owner } of destinations) {
    const person = people.find((each) => each.id === owner)?.name ?? null;
    for (const { status, created_at } of pings.filter(({ destination_id }) => destination_id === id)) {
      const delivered = Number(status === 'sent');
      const sent = {
        delivered,
        unconfirmed: 1 - delivered,
        last_at: new Date(`${created_at}Z`).toISOString(),
      };
      findings.addRecipient({ id, name: eraser.erase(name), kind, person, ...sent });
    }
  }
}

function erasedDraft({ eraser, grant }: Pass, draft: SummaryDraft): { draft: SummaryDraft } | undefined {
  const before = draft.most_urgent.flatMap(({ cards }) => cards);
  const most_urgent = draft.most_urgent.map((topic) => ({
    ...topic,
    cards: topic.cards.map((card) => (allows(grant, card.fleet) ? eraser.fromDocument(card) : card)),
  }));
  const isChanged = most_urgent.some(({ cards }) => cards.some((card) => !before.includes(card)));
  return isChanged ? { draft: { ...draft, most_urgent } } : undefined;
}

/** Pings are written from the other three, and so come last. One that has yet to be sent goes out erased. */
export async function erasePings(pass: Pass): Promise<void> {
  const { findings, grant } = pass;
  await eraseRows<{ draft: SummaryDraft }>(pass, 'summary_drafts', {
    inScope: sql`true`,
    lock: 'pings',
    edit: ({ draft }) => erasedDraft(pass, draft),
  });
  await eraseRows(pass, 'addressed_pings', {
    inScope: scopes.ofNoFleet(grant),
    lock: 'pings',
    edit: asDocument(pass, 'addressed_pings'),
  });
  await eraseRows(pass, 'incidents', {
    inScope: scopes.ofFleets(grant),
    lock: 'pings',
    edit: asDocument(pass, 'incidents'),
  });
  await eraseRows<PingRow>(pass, 'pings', {
    inScope: sql`true`,
    edit: (ping) => (ping.news.digest ? erasedDigest : erasedPing)(pass, ping),
    async onFound(pings) {
      findings.counts.pings += pings.length;
      await recordRecipients(pass, pings);
      await pass.saveFindings();
    },
  });
}
