import {
  check,
  type Checked,
  describeErrors,
  type ImportedCard,
  isRecord,
  OldCard,
  type Post,
  SentPost,
} from '@agent-center/contracts';
import type { Scrub } from '@agent-center/secrets/scrubber';
import { groupsOfPost, type PostGroups } from '@agent-center/store';

interface OldOccurrence {
  seen_at: string;
  idempotency_key?: string | null;
  /** Undefined if it cannot be read. The occurrence is then counted, but left out of the history. */
  post?: Post;
}

/** An old card in this server's terms. */
export interface ParsedCard extends Omit<OldCard, 'post' | 'history'>, PostGroups {
  post: Post;
  history: OldOccurrence[];
}

export const refused = (reason: string): ImportedCard => ({ result: 'refused', occurrences: 0, reason });

/** If one of these fields is invalid, the card is imported without it. A list loses only the invalid item. */
const EXPENDABLE = /^(source\.link|source_link|source_app|source|metadata|(?:actions|tags)(?:\.\d+)?)/;

function without(sent: Record<string, unknown>, paths: readonly string[]): Record<string, unknown> {
  const remainderOf = (field: string, value: unknown): unknown => {
    if (paths.includes(field)) return undefined;
    if (Array.isArray(value)) return value.filter((_, index) => !paths.includes(`${field}.${index}`));
    return isRecord(value) && paths.includes(`${field}.link`) ? { ...value, link: undefined } : value;
  };
  return Object.fromEntries(Object.entries(sent).map(([field, value]) => [field, remainderOf(field, value)]));
}

/** The old server accepted some things that this one refuses, such as a link that is not http. */
function readPost(stored: unknown): Checked<Post> {
  // It had no runs, so a field of that name leads to none.
  const sent = isRecord(stored) ? without(stored, ['run_id']) : stored;
  const checked = check(SentPost, sent, 'post');
  if (!checked.errors || !isRecord(sent)) return checked;
  const faults = checked.errors.flatMap(({ loc }) => EXPENDABLE.exec(loc)?.[0] ?? []);
  return check(SentPost, without(sent, faults), 'post');
}

export function parseOldCard(sent: unknown, scrub: Scrub): ParsedCard | ImportedCard {
  const card = check(OldCard, sent, 'card');
  if (card.errors) return refused(describeErrors(card.errors));
  const post = readPost(card.value.post);
  if (post.errors) return refused(describeErrors(post.errors));

  const { history, occurrences, last_seen_at } = card.value;
  if (history.length > occurrences) return refused('Its history is longer than its count.');
  // Pruning relies on this to leave no occurrence behind.
  if (history.some(({ seen_at }) => seen_at > last_seen_at)) return refused('It fired after its last fire.');

  const scrubbed = scrub.post(post.value);
  return {
    ...card.value,
    post: scrubbed,
    ...groupsOfPost(card.value.agent_id, scrubbed),
    history: history.map((fired) => {
      const read = readPost(fired.post);
      const idempotency_key = scrub.key('idempotency_key', fired.idempotency_key ?? undefined);
      return { ...fired, idempotency_key, post: read.errors ? undefined : scrub.post(read.value) };
    }),
  };
}
