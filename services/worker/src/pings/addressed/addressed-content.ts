import { countAgents, type PingReason } from '@agent-center/contracts';
import { readCards, type Transaction } from '@agent-center/store';
import type { PingContent, PlannedCard } from '@agent-center/store/pings';
import { subjectsOf } from '../about.ts';
import { contentOf, countWithNoun, quotedIds } from '../content.ts';
import { REASON_LABELS } from '../reason.ts';
import { emptyDraft, withPage } from '../summary-draft.ts';
import { foldIntoTopics } from '../topics.ts';

/** One ping that tells of these asks and of no others, even where a blocker has more. */
export async function contentAbout(
  tx: Transaction,
  asks: readonly PlannedCard[],
  reason: PingReason | null,
): Promise<PingContent | undefined> {
  const topics = foldIntoTopics(asks);
  const ping = withPage(emptyDraft('', ''), { topics, continued: 0 });
  const content = contentOf(ping, await readCards(tx, 'all', quotedIds(ping)), (cause) =>
    countAgents(topics.find((topic) => topic.cause === cause)?.cards ?? []),
  );
  if (!content) return undefined;
  const about = subjectsOf(topics);
  if (!reason) return { ...content, about };
  const title = content.kind === 'summary' ? countWithNoun(content.count, 'asks') : content.title;
  return { ...content, about, reason, title: `${REASON_LABELS[reason.kind]}: ${title}` };
}
