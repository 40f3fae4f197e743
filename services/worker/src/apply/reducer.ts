import {
  type AgentIdentity,
  type Fire,
  type Message,
  type Resolve,
  type Result,
  type RunMessage,
  type SpansMessage,
  type StoredCard,
} from '@agent-center/contracts';
import { byAgent, resolved, type Rulebook } from '@agent-center/contracts/lifecycle';
import {
  type BatchContext,
  type BatchRecords,
  chooseGroupId,
  type Draft,
  type FeedChange,
  groupIdOfKey,
  groupIdsOf,
  groupsOfPost,
  occurrenceOf,
  type PostGroups,
  type RunDraft,
  type Sender,
  type StoredReceipt,
} from '@agent-center/store';
import { CannotApply } from '../consume/set-aside.ts';
import type { SpanTrees } from '../spans/span-trees.ts';
import { fireGroup } from './fire.ts';
import type { Watermarks } from './watermarks.ts';

/** A message, and the groups that it can be about. */
export interface Grouped extends PostGroups {
  message: Fire | Resolve;
}

export type Entry = Grouped | { message: RunMessage | SpansMessage };

export function entryOf(message: Message): Entry {
  const { agent_id, idempotency_key } = message;
  if (message.kind === 'spans') return { message };
  if (message.kind === 'run') {
    // A sender may use one key for an event's post and for its report, and neither must be taken for the other.
    const ownKey = idempotency_key && `run ${message.report.run_id} ${idempotency_key}`;
    return { message: { ...message, idempotency_key: ownKey } };
  }
  return message.kind === 'fire'
    ? { message, ...groupsOfPost(agent_id, message.post) }
    : { message, agent_id, group_id: groupIdOfKey(message.group_key) };
}

export interface Effect {
  result: Result;
  card?: StoredCard;
  /** The id of the run that a report was about. */
  run?: string;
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
 * 6. A report, or a fire with a `run_id`, starts its run if that is new, and leaves an event for the run to follow.
 * 7. Spans join their trace's tree. A span's failure is a replay if its error has fired from a span above or below.
 *
 * A new message also marks its agent as seen, which ends the alarm for its standing deadline.
 */
export class Reducer {
  readonly records: BatchRecords = { receipts: [], occurrences: [], lastSeen: new Map() };
  readonly #agents = new Map<string, Sender>();
  readonly #byId = new Map<string, StoredReceipt>();
  readonly #byKey = new Map<string, StoredReceipt>();
  readonly #rulebook: Rulebook;
  private readonly draft: Draft;
  private readonly runs: RunDraft;
  readonly #setAside: Map<string, string>;

  constructor(
    feed: FeedChange,
    context: BatchContext,
    private readonly watermarks: Watermarks,
    private readonly spanTrees: SpanTrees,
    private readonly now: string,
  ) {
    this.draft = feed.draft;
    this.runs = feed.runs;
    this.#rulebook = context.rulebook;
    this.#setAside = new Map(context.setAside.map(({ id, reason }) => [id, reason]));
    for (const agent of context.agents) this.#agents.set(agent.id, agent);
    for (const receipt of context.receipts) this.#remember(receipt);
  }

  apply(entry: Entry): Effect {
    const { message } = entry;
    const earlier = this.#byId.get(message.id);
    if (!earlier) return this.#applyNew(entry);
    const run = message.kind === 'run' ? this.runs.idOf(message.agent_id, message.report.run_id) : undefined;
    return { result: earlier.result, card: this.#cardOf(earlier), run };
  }

  #applyNew(entry: Entry): Effect {
    const { message } = entry;
    const { id, agent_id } = message;
    if (this.#setAside.has(id)) throw new CannotApply(this.#setAside.get(id));
    const agent = this.#agents.get(agent_id);
    if (!agent) throw new CannotApply(`This database has no agent ${agent_id}.`);

    const effect = 'group_id' in entry ? this.#change(entry, agent) : this.#report(entry.message, agent);
    const receipt = {
      id,
      agent_id,
      result: effect.result,
      card_id: effect.card?.id,
      idempotency_key: effect.claims,
    };
    // Spans can be applied twice without harm, and a receipt would outlast them by a week.
    if (message.kind !== 'spans') this.records.receipts.push(receipt);
    this.#remember(receipt);
    // The watch reports every old Job again whenever a worker starts, which is no sign that any has run since.
    const mayBeOld = agent.is_job_watch && (effect.result === 'outdated' || message.kind === 'run');
    if (!mayBeOld) this.#markSeen(agent, message);
    return effect;
  }

  #change(entry: Grouped, agent: AgentIdentity): Effect {
    const { message, group_id } = entry;
    return message.kind === 'fire'
      ? this.#fire(message, agent, entry)
      : this.#resolve(message, agent, group_id);
  }

  #markSeen({ id, slug, alarm_id }: Sender, message: Message): void {
    const { lastSeen } = this.records;
    if (alarm_id && !lastSeen.has(id))
      this.draft.alarmEnds.push({ alarm_id, at: this.now, by: byAgent(slug) });
    lastSeen.set(id, message);
  }

  #fire(fire: Fire, agent: AgentIdentity, groups: PostGroups): Effect {
    const first = this.#firstWithKeyOf(fire);
    if (fire.span && (!this.spanTrees.admit(agent.id, fire.span) || first))
      return { result: 'replayed', claims: first ? undefined : fire.idempotency_key };
    const firstCard = first && this.#cardOf(first);
    if (firstCard)
      return groupIdsOf(groups).includes(firstCard.group_id)
        ? { result: 'replayed', card: firstCard }
        : { result: 'key_reused' };
    if (this.#wouldHideNewerAsk(fire, groups.group_id) || !this.watermarks.admit(fire, groups.group_id))
      return { result: 'outdated' };

    const { post, at } = fire;
    const run = post.run_id && this.runs.findOrStart(agent, post.run_id, at, this.draft.reservation);
    const card = fireGroup(
      { draft: this.draft, rulebook: this.#rulebook, now: this.now },
      agent,
      chooseGroupId(this.draft, groups),
      { post, at, run },
    );
    if (run) this.draft.runEvents.push({ kind: 'post', run, at, card });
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

  #report(message: RunMessage | SpansMessage, agent: AgentIdentity): Effect {
    if (message.kind === 'spans') {
      this.spanTrees.add(message);
      return { result: 'reported' };
    }
    const { report, at, replay, idempotency_key } = message;
    const first = this.#firstWithKeyOf(message);
    const known = first && this.runs.idOf(agent.id, report.run_id);
    if (known) return { result: 'replayed', run: known };

    const run = this.runs.findOrStart(agent, report.run_id, at, this.draft.reservation);
    this.draft.runEvents.push({ kind: 'report', run, report, at, replay });
    return { result: 'reported', run, claims: first ? undefined : idempotency_key };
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
