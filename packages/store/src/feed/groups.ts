import type { Post, StoredCard } from '@agent-center/contracts';
import { maskVaryingParts } from '../varying-parts.ts';
import { askWordsOf } from './ask-words.ts';
import type { Draft } from './draft.ts';
import { digestOf, fingerprintOf } from './fingerprint.ts';

// An agent has at most one open card in each group. Group ids are stored, and each kind has a prefix of
// its own, so that no key can match a title and no post can fold into an alarm.

export interface Group {
  agent_id: string;
  group_id: string;
}

type Wording = Pick<Post, 'title' | 'category'>;

/** The groups in which a post's card can be. A post with a key has only one. */
export interface PostGroups extends Group {
  keyless?: Wording & {
    /** Where version 1.0.0 puts the post. For most titles it is the same as `group_id`. */
    fingerprint_id: string;
    /** Where the post goes while a card about something else is open in `group_id`. */
    spare_id: string;
  };
}

export function groupIdOfKey(groupKey: string): string {
  return `k:${groupKey}`;
}

/** The group of the alarm for another group's deadline or, with none given, for the agent's standing deadline. */
export function alarmGroupId(watchedGroupId = ''): string {
  return `s:${watchedGroupId}`;
}

/** No post can name such a group, whatever its type or its key. */
export function isAlarmGroup(groupId: string): boolean {
  return groupId.startsWith(alarmGroupId());
}

function activityDigestOf(title: string, fingerprint: string): string {
  const masked = maskVaryingParts(title);
  // A title that is only a host or a path has nothing else to tell it from another.
  return masked !== title && /\p{L}/u.test(masked) ? fingerprintOf(masked, 'activity') : fingerprint;
}

function groupsOfTitle(agent_id: string, { title, category }: Wording): PostGroups {
  const fingerprint = fingerprintOf(title, category);
  const isAsk = category === 'attention';
  const digest = isAsk ? digestOf(askWordsOf(title)) : activityDigestOf(title, fingerprint);
  // The spare of activity sorts right behind its group, which `openCardsFor` relies on.
  const spare_id = isAsk ? `a:${digest}` : `f:${digest}+`;
  const keyless = { title, category, fingerprint_id: `f:${fingerprint}`, spare_id };
  return { agent_id, group_id: `f:${digest}`, keyless };
}

export function groupsOfPost(agent_id: string, post: Post): PostGroups {
  return post.group_key === undefined
    ? groupsOfTitle(agent_id, post)
    : { agent_id, group_id: groupIdOfKey(post.group_key) };
}

/** The groups of a post that repeats the card. */
export function groupsOfCard(card: StoredCard): PostGroups {
  const { agent_id, group_id } = card;
  return /^[fa]:/.test(group_id) ? groupsOfTitle(agent_id, card) : { agent_id, group_id };
}

/** In the order in which they are tried, so that a card which version 1.0.0 opened keeps its repeats. */
export function groupIdsOf({ group_id, keyless }: PostGroups): string[] {
  return keyless ? [keyless.fingerprint_id, group_id, keyless.spare_id] : [group_id];
}

/** One group can be reached by titles that differ in a name or a sum, which matters if either is an ask. */
function canFold(card: Wording, post: Wording): boolean {
  if (card.title === post.title || (card.category === 'activity' && post.category === 'activity'))
    return true;
  return askWordsOf(card.title) === askWordsOf(post.title);
}

/**
 * The group whose open card the post folds into or, if there is none, in which it opens one. The draft must
 * hold the cards that `openCardsFor` finds.
 */
export function chooseGroupId(draft: Pick<Draft, 'openIn'>, groups: PostGroups): string {
  const { agent_id, group_id, keyless } = groups;
  if (!keyless) return group_id;
  const withCard = groupIdsOf(groups).find((id) => {
    const open = draft.openIn(agent_id, id);
    return open && canFold(open, keyless);
  });
  return withCard ?? (draft.openIn(agent_id, group_id) ? keyless.spare_id : group_id);
}
