import type { AgentIdentity, Fire, Message, Outcome, Resolve, Result } from '@agent-center/contracts';
import {
  archived,
  type BatchContext,
  type BatchRecords,
  type Draft,
  type Group,
  type StoredCard,
  type StoredReceipt,
  toOwnCard,
} from '@agent-center/store';
import { CannotApply } from '../consume/set-aside.ts';
import { blankCard, fired, groupIdOf } from './fire.ts';
import { Stamps } from './stamps.ts';

/** A message, and the group that it is about. */
export interface Grouped extends Group {
  message: Message;
}

export function grouped(message: Message): Grouped {
  return { message, agent_id: message.agent_id, group_id: groupIdOf(message) };
}

interface Effect {
  result: Result;
  card?: StoredCard;
  /** The idempotency key that this message is the first to use. */
  claims?: string;
}

const keyOf = (agentId: string, idempotencyKey: string): string => `${agentId} ${idempotencyKey}`;

/**
 * The rules of the feed, with no I/O. In order, for each message:
 *
 * 1. One that has a receipt was applied before, and changes nothing.
 * 2. One with a used idempotency key is a replay. A fire is refused if the key was for another group.
 * 3. One whose stamp is no news to its group is outdated, and changes nothing.
 * 4. A fire joins its agent's open card in its group, or opens one. A resolve archives that card.
 */
export class Reducer {
  readonly stamps = new Stamps();
  readonly #agents = new Map<string, AgentIdentity>();
  readonly #byId = new Map<string, StoredReceipt>();
  readonly #byKey = new Map<string, StoredReceipt>();
  #records: BatchRecords = { receipts: [], occurrences: [] };

  constructor(private readonly draft: Draft) {}

  /** It remembers earlier calls, whose records `context` may not have yet. */
  applyAll(entries: readonly Grouped[], context: BatchContext): BatchRecords & { outcomes: Outcome[] } {
    for (const agent of context.agents) this.#agents.set(agent.id, agent);
    for (const receipt of context.receipts) this.#remember(receipt);
    this.#records = { receipts: [], occurrences: [] };
    return { outcomes: entries.map((entry) => this.#apply(entry)), ...this.#records };
  }

  #apply(entry: Grouped): Outcome {
    const { id, reply } = entry.message;
    const earlier = this.#byId.get(id);
    const { result, card } = earlier
      ? { result: earlier.result, card: this.#cardOf(earlier) }
      : this.#applyNew(entry);
    return { id, result, card_id: card?.id, card: card && reply === 'card' ? toOwnCard(card) : undefined };
  }

  #applyNew({ message, group_id }: Grouped): Effect {
    const { id, agent_id } = message;
    const agent = this.#agents.get(agent_id);
    if (!agent) throw new CannotApply(`This database has no agent ${agent_id}.`);

    const effect =
      message.kind === 'fire'
        ? this.#fire(message, agent, group_id)
        : this.#resolve(message, agent, group_id);
    const receipt = {
      id,
      agent_id,
      result: effect.result,
      card_id: effect.card?.id,
      idempotency_key: effect.claims,
    };
    this.#records.receipts.push(receipt);
    this.#remember(receipt);
    return effect;
  }

  #fire(fire: Fire, agent: AgentIdentity, groupId: string): Effect {
    const first = this.#firstWithKeyOf(fire);
    const firstCard = first && this.#cardOf(first);
    if (firstCard)
      return firstCard.group_id === groupId
        ? { result: 'replayed', card: firstCard }
        : { result: 'key_reused' };
    if (!this.stamps.admit(fire, groupId)) return { result: 'outdated' };

    const open = this.draft.openIn(agent.id, groupId);
    const card = this.draft.put(fired(open ?? blankCard(this.draft.nextId, agent, fire, groupId), fire));
    this.#records.occurrences.push({
      card_id: card.id,
      number: card.occurrences,
      seen_at: fire.at,
      payload: fire.post,
    });
    // A key whose card was pruned is as good as forgotten, but its receipt still holds it.
    return { result: open ? 'folded' : 'created', card, claims: first ? undefined : fire.idempotency_key };
  }

  #resolve(resolve: Resolve, agent: AgentIdentity, groupId: string): Effect {
    if (this.#firstWithKeyOf(resolve)) return { result: 'replayed' };
    if (!this.stamps.admit(resolve, groupId)) return { result: 'outdated' };

    const { at, idempotency_key: claims } = resolve;
    const open = this.draft.openIn(agent.id, groupId);
    return open
      ? { result: 'resolved', card: this.draft.put(archived(open, at, `agent:${agent.slug}`)), claims }
      : { result: 'nothing_open', claims };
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
