import { type Digest, headlineOf, plainDigestOf } from '@agent-center/contracts';
import type { PingContent } from '../pings/pings.ts';

export const DELETED_TITLE = 'A card that was deleted';

/** A worker that knows nothing of digests sends the title and the text, as it does for a summary. */
export function digestContentOf(digest: Digest, time_zone: string): PingContent {
  return {
    kind: 'digest',
    title: headlineOf(digest),
    text: plainDigestOf(digest, time_zone),
    priority: 'normal',
    path: digest.path,
    count: 0,
    cards: [],
    digest,
    time_zone,
  };
}

interface Item {
  id: string | null;
  title: string | null;
  fleet: string;
}

type ItemEdit = <Each extends Item>(item: Each, isRun: boolean) => Each;

/** Changes what a digest's ping quotes. It returns the very same content if `edit` returns each item as it was. */
export function withEditedItems(content: PingContent, edit: ItemEdit): PingContent {
  const { digest, time_zone = 'UTC' } = content;
  if (!digest) return content;
  let isChanged = false;
  function edited<Each extends Item>(items: Each[], isRun = false): Each[] {
    const results = items.map((item) => edit(item, isRun));
    isChanged ||= results.some((item, index) => item !== items[index]);
    return results;
  }
  const { waiting, settled, blockers, runs, loud } = digest;
  const after: Digest = {
    ...digest,
    waiting: { ...waiting, items: edited(waiting.items) },
    settled: { ...settled, items: edited(settled.items) },
    blockers: { ...blockers, items: edited(blockers.items) },
    runs: { ...runs, items: edited(runs.items, true) },
    new: edited(digest.new),
    loud: loud && edited(loud),
  };
  return isChanged ? { ...content, ...digestContentOf(after, time_zone) } : content;
}
