import { countAgents, isBlocker, newMessageId } from '@agent-center/contracts';
import { allows, type Database, readCards, type Transaction } from '@agent-center/store';
import {
  addPings,
  blockerKeyOf,
  causesWithManyAsks,
  countNoticedAgents,
  deleteDrafts,
  type DestinationBacklog,
  type HistoryQuery,
  listBacklogs,
  loadBlockerHistories,
  loadNoticePages,
  MAX_COUNTED_NOTICES,
  type NewPing,
  type NoticePage,
  saveDraft,
  settleNotices,
  type SummaryDraft,
  type Topic,
  withPingsLock,
} from '@agent-center/store/pings';
import { subjectsOf } from './about.ts';
import { cardFilterOf } from './card-filter.ts';
import { contentOf, quotedIds } from './content.ts';
import { noticesToIncidents } from './incidents/notices-to-incidents.ts';
import { isDue, planPings } from './plan.ts';
import { settlementOf } from './settlement.ts';
import { emptyDraft, withPage } from './summary-draft.ts';
import { asksByCause, type PageTopics, rankOf, topicsOf } from './topics.ts';

const NOTICES_PER_PAGE = 1000;
/** How many asks of blockers are read, at most, for the destinations that are written together. */
const MAX_ASKS_TOGETHER = 5000;

/** A destination that is due, with its next page of notices. `cards` holds only those that it still wants. */
interface Work extends NoticePage {
  backlog: DestinationBacklog;
  draft: SummaryDraft;
}

async function loadWork(tx: Transaction, ids: readonly string[], now: Date, limit: number): Promise<Work[]> {
  // Another worker may have got here first.
  const due = (await listBacklogs(tx, now.toISOString(), ids))
    .filter((backlog) => isDue(backlog, now.getTime()))
    .map((backlog) => ({
      backlog,
      draft: backlog.draft ?? emptyDraft(newMessageId(now.getTime()), backlog.last_at ?? now.toISOString()),
    }));
  if (due.length === 0) return [];
  const bounds = due.map(({ backlog, draft }) => ({ id: backlog.id, until: draft.until }));
  const pages = await loadNoticePages(tx, bounds, limit);
  return due.map(({ backlog, draft }) => {
    const { cardIds = [], cards = [] } = pages.get(backlog.id) ?? {};
    return { backlog, draft, cardIds, cards: cards.filter(cardFilterOf(backlog)) };
  });
}

const causesIn = ({ cards }: Work): string[] => [...asksByCause(cards).keys()];

function historyQueriesOf({ backlog, draft, cards }: Work): HistoryQuery[] {
  return [...asksByCause(cards)].map(([cause, asks]) => ({
    destination_id: backlog.id,
    cause,
    rank: rankOf(asks[0]),
    sole_agent_id: isBlocker(cause, { cards: Infinity, agents: countAgents(asks) })
      ? undefined
      : asks[0]?.agent_id,
    ping_id: draft.ping_id,
  }));
}

async function withTopics(tx: Transaction, works: readonly Work[]): Promise<(Work & { page: PageTopics })[]> {
  const histories = await loadBlockerHistories(tx, works.flatMap(historyQueriesOf));
  return works.map((work) => {
    const destination_id = work.backlog.id;
    const page = topicsOf(
      work.cards,
      (cause) => histories.get(blockerKeyOf({ destination_id, cause })),
      work.draft.ping_id,
    );
    return { ...work, page };
  });
}

/** Puts planned pings into words. One whose cards have all been deleted is left out. */
async function pingsOf(
  tx: Transaction,
  planned: readonly { backlog: DestinationBacklog; ping: SummaryDraft; topics: Topic[] }[],
  now: Date,
): Promise<NewPing[]> {
  const ids = new Set(planned.flatMap(({ ping }) => quotedIds(ping)));
  const quoted = new Map((await readCards(tx, 'all', [...ids])).map((card) => [card.id, card]));
  const agents = await countNoticedAgents(
    tx,
    planned.flatMap(({ backlog, ping }) =>
      ping.most_urgent.flatMap(({ cause }) => (cause ? { destination_id: backlog.id, cause } : [])),
    ),
  );
  return planned.flatMap(({ backlog: { id: destination_id, fleets, owner }, ping, topics }) => {
    const cards = quotedIds(ping)
      .flatMap((id) => quoted.get(id) ?? [])
      .filter(({ fleet }) => allows(fleets, fleet));
    const content = contentOf(
      ping,
      cards,
      (cause) => agents.get(blockerKeyOf({ destination_id, cause })) ?? 1,
    );
    if (!content) return [];
    // What people choose to have pushed to their own devices is not the team's business.
    const about = owner ? undefined : subjectsOf(topics);
    return {
      id: ping.ping_id,
      destination_id,
      content: { ...content, about },
      created_at: now.toISOString(),
    };
  });
}

/** All of a ping's topics or, if it covers several pages, those that it names. */
function topicsIn(ping: SummaryDraft, lastPage: PageTopics, pings: number): Topic[] {
  if (pings === 1) return ping.topics === lastPage.topics.length ? lastPage.topics : ping.most_urgent;
  return lastPage.topics.filter(({ cards }) =>
    cards.some(({ id }) => id === ping.most_urgent[0]?.cards[0]?.id),
  );
}

/** Writes the pings of destinations that are on their last page. */
async function finish(tx: Transaction, works: readonly Work[], now: Date): Promise<NewPing[]> {
  if (works.length === 0) return [];
  const planned = (await withTopics(tx, works)).map((work) => {
    const { backlog, draft, page } = work;
    return {
      ...work,
      pings: planPings(draft, page, backlog.pings_in_last_minute, () => newMessageId(now.getTime())),
    };
  });
  const pings = await pingsOf(
    tx,
    planned.flatMap(({ backlog, page, pings }) =>
      pings.map((ping) => ({ backlog, ping, topics: topicsIn(ping, page, pings.length) })),
    ),
    now,
  );
  await addPings(tx, pings);
  await settleNotices(
    tx,
    planned.map((work) => settlementOf(work.backlog.id, work.cardIds, work.page, work.pings)),
    deleteDrafts(works.map(({ backlog }) => backlog.id)),
  );
  return pings;
}

/** Works through one page of a destination's notices. It returns its pings after the last page. */
export function writePingsAlone(db: Database, destinationId: string): Promise<NewPing[]> {
  return withPingsLock(db, async (tx) => {
    const now = new Date();
    const [work] = await loadWork(tx, [destinationId], now, NOTICES_PER_PAGE);
    if (!work) return [];
    if (work.backlog.kind === 'pagerduty') return noticesToIncidents(tx, work.backlog, work).then(() => []);
    if (work.cardIds.length < NOTICES_PER_PAGE) return finish(tx, [work], now);

    for (const { page } of await withTopics(tx, [work])) {
      const draft = withPage(work.draft, page);
      await settleNotices(
        tx,
        [settlementOf(destinationId, work.cardIds, page, [draft])],
        saveDraft(destinationId, draft),
      );
    }
    return [];
  });
}

/**
 * Writes the pings of many destinations in one transaction, which costs little more than those of one. Any
 * that would make it slow are left as they are, for `writePingsAlone`.
 */
export function writePingsTogether(
  db: Database,
  destinationIds: readonly string[],
): Promise<{ pings: NewPing[]; leftOut: string[] }> {
  return withPingsLock(db, async (tx) => {
    const now = new Date();
    const works = await loadWork(tx, destinationIds, now, MAX_COUNTED_NOTICES);
    const short = works.filter(
      ({ backlog, cardIds }) => !backlog.draft && cardIds.length < MAX_COUNTED_NOTICES,
    );
    const causes = short.flatMap(causesIn);
    const large = await causesWithManyAsks(tx, causes, Math.floor(MAX_ASKS_TOGETHER / causes.length));
    const small = short.filter((work) => !causesIn(work).some((cause) => large.has(cause)));
    return {
      pings: await finish(tx, small, now),
      leftOut: works.filter((work) => !small.includes(work)).map(({ backlog }) => backlog.id),
    };
  });
}
