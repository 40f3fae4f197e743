import {
  type AgentIdentity,
  type Fire,
  type Message,
  type Resolve,
  type Result,
  type StoredCard,
} from '@agent-center/contracts';
import { byAgent, resolved, type Rulebook } from '@agent-center/contracts/lifecycle';
import {
  type BatchContext,
  type BatchRecords,
  chooseGroupId,
  type Draft,
  groupIdOfKey,
  groupIdsOf,
  groupsOfPost,
  occurrenceOf,
  type PostGroups,
  type Sender,
  type StoredReceipt,
} from '@agent-center/store';
import { CannotApply } from '../consume/set-aside.ts';
import { fireGroup } from './fire.ts';
import type { Watermarks } from './watermarks.ts';

/** A message, and the groups that it can be about. */
export interface Grouped extends PostGroups {
  message: Message;
}

export function grouped(message: Message): Grouped {
  const { agent_id } = message;
  return message.kind === 'fire'
    ? { message, ...groupsOfPost(agent_id, message.post) }
    : { message, agent_id, group_id: groupIdOfKey(message.group_key) };
}

export interface Effect {
  result: Result;
  card?: StoredCard;
  /** The idempotency key that this message is the first to use. */
  claims?: string;
}

const keyOf = (agentId: string, idempotencyKey: string): string => `${agentId} ${idempotencyKey}`;

/**
 * What messages do to the feed, with no I/O. In order, for each message:
 *
 * 1. One that has a receipt was applied before, and changes nothing. One that was set aside stays so, even if it
 *    could now be applied, because later ones have passed it.
 * 2. One with a used idempotency key is a replay. A fire is refused if the key was for another group.
 * 3. One whose event time is behind its group's watermark is outdated, and changes nothing.
 * 4. A fire joins its agent's open card in its group, or opens one. A resolve archives that card.
 * 5. The rules are applied to the card that fired.
 *
 * A new message also marks its agent as seen, which ends the alarm for its standing deadline.
 */
export class Reducer {
  readonly records: BatchRecords = { receipts: [], occurrences: [], lastSeen: new Map() };
  readonly #agents = new Map<string, Sender>();
  readonly #byId = new Map<string, StoredReceipt>();
  readonly #byKey = new Map<string, StoredReceipt>();
  readonly #rulebook: Rulebook;
  readonly #setAside: Map<string, string>;

  constructor(
    private readonly draft: Draft,
    context: BatchContext,
    private readonly watermarks: Watermarks,
    private readonly now: string,
  ) {
    this.#rulebook = context.rulebook;
    this.#setAside = new Map(context.setAside.map(({ id, reason }) => [id, reason]));
    for (const agent of context.agents) this.#agents.set(agent.id, agent);
    for (const receipt of context.receipts) this.#remember(receipt);
  }

  apply(entry: Grouped): Effect {
    const earlier = this.#byId.get(entry.message.id);
    return earlier ? { result: earlier.result, card: this.#cardOf(earlier) } : this.#applyNew(entry);
  }

  #applyNew(entry: Grouped): Effect {
    const { message, group_id } = entry;
    const { id, agent_id } = message;
    if (this.#setAside.has(id)) throw new CannotApply(this.#setAside.get(id));
    const agent = this.#agents.get(agent_id);
    if (!agent) throw new CannotApply(`This database has no agent ${agent_id}.`);

    const effect =
      message.kind === 'fire' ? this.#fire(message, agent, entry) : this.#resolve(message, agent, group_id);
    const receipt = {
      id,
      agent_id,
      result: effect.result,
      card_id: effect.card?.id,
      idempotency_key: effect.claims,
    };
    this.records.receipts.push(receipt);
    this.#remember(receipt);
    // The watch reports every old Job again whenever a worker starts, which is no sign that any has run since.
    if (!agent.is_job_watch || effect.result !== 'outdated') this.#markSeen(agent, message);
    return effect;
  }

  #markSeen({ id, slug, alarm_id }: Sender, message: Message): void {
    const { lastSeen } = this.records;
    if (alarm_id && !lastSeen.has(id))
      this.draft.alarmEnds.push({ alarm_id, at: this.now, by: byAgent(slug) });
    lastSeen.set(id, message);
  }

  #fire(fire: Fire, agent: AgentIdentity, groups: PostGroups): Effect {
    const first = this.#firstWithKeyOf(fire);
    const firstCard = first && this.#cardOf(first);
    if (firstCard)
      return groupIdsOf(groups).includes(firstCard.group_id)
        ? { result: 'replayed', card: firstCard }
        : { result: 'key_reused' };
    if (this.#wouldHideNewerAsk(fire, groups.group_id) || !this.watermarks.admit(fire, groups.group_id))
      return { result: 'outdated' };

    const card = fireGroup(
      { draft: this.draft, rulebook: this.#rulebook, now: this.now },
      agent,
      chooseGroupId(this.draft, groups),
      fire,
    );
    this.records.occurrences.push(occurrenceOf(card, fire));
    // If the key's first card was pruned, the post counts as new, but the old receipt still owns the key.
    return {
      result: card.occurrences > 1 ? 'folded' : 'created',
      card,
      claims: first ? undefined : fire.idempotency_key,
    };
  }

  /** A late fire can still count, but it replaces the card's category, and so must not end a newer event's ask. */
  #wouldHideNewerAsk(fire: Fire, groupId: string): boolean {
    return (
      this.watermarks.isLate(fire, groupId) &&
      fire.post.category !== 'attention' &&
      this.draft.openIn(fire.agent_id, groupId)?.category === 'attention'
    );
  }

  #resolve(resolve: Resolve, agent: AgentIdentity, groupId: string): Effect {
    if (this.#firstWithKeyOf(resolve)) return { result: 'replayed' };
    if (!this.watermarks.admit(resolve, groupId)) return { result: 'outdated' };

    const { at, idempotency_key: claims } = resolve;
    const open = this.draft.openIn(agent.id, groupId);
    if (!open) return { result: 'nothing_open', claims };
    return { result: 'resolved', card: this.draft.put(resolved(open, at)), claims };
  }

  #firstWithKeyOf({ agent_id, idempotency_key }: Message): StoredReceipt | undefined {
    return idempotency_key === undefined ? undefined : this.#byKey.get(keyOf(agent_id, idempotency_key));
  }

  #remember(receipt: StoredReceipt): void {
    this.#byId.set(receipt.id, receipt);
    if (receipt.idempotency_key) this.#byKey.set(keyOf(receipt.agent_id, receipt.idempotency_key), receipt);
  }

  #cardOf({ card_id }: StoredReceipt): StoredCard | undefined {
    return card_id ? this.draft.get(card_id) : undefined;
  }
}
