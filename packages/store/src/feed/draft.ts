import type { StoredCard } from '@agent-center/contracts';
import { type AlarmEnd, alarmEndOf } from '@agent-center/contracts/lifecycle';
import { countingOf } from '../blockers/waiting-ask.ts';
import { askEventOf, type RunEvent } from '../runs/run-events.ts';
import type { Change } from './change.ts';
import { fingerprintOf } from './fingerprint.ts';

const groupOf = (agentId: string, groupId: string): string => `${agentId} ${groupId}`;

function fingerprintAfter(before: StoredCard | undefined, { title, category }: StoredCard): string {
  const isUnchanged = before?.title === title && before.category === category;
  return isUnchanged ? before.fingerprint : fingerprintOf(title, category);
}

/** The versions that a transaction has reserved. No other writer takes a card's id from them. */
export interface Reservation {
  after: number;
  count: number;
}

/** The cards that one transaction has loaded, as its changes leave them. It does no I/O. */
export class Draft {
  /** The alarms that the changes so far have ended. `changeFeed` archives them before it commits. */
  readonly alarmEnds: AlarmEnd[] = [];
  /** What runs must follow, in order. The draft itself adds each of their asks that ends or comes back. */
  readonly runEvents: RunEvent[] = [];
  /** The fleets whose readers must fetch their cards again, apart from those that lose a card. */
  readonly resetFleets = new Set<string>();
  readonly #cards = new Map<string, StoredCard>();
  readonly #open = new Map<string, StoredCard>();
  readonly #changes = new Map<string, Change>();
  readonly #versioned: StoredCard[] = [];
  #reservation: Reservation | undefined;
  #changeCount = 0;

  /** Cards can be loaded before this, but not changed. */
  reserve(reservation: Reservation): void {
    this.#reservation = reservation;
  }

  get reservation(): Reservation {
    if (!this.#reservation) throw new Error('A change must read before it writes');
    return this.#reservation;
  }

  get version(): number {
    return this.reservation.after + this.#changeCount;
  }

  /** The id for a card that the next `put` opens. */
  get nextId(): string {
    if (this.#changeCount >= this.reservation.count)
      throw new Error('This change has reserved too few versions');
    return String(this.version + 1);
  }

  /** Each card as it was loaded, and as it is now. */
  get changes(): Change[] {
    return [...this.#changes.values()];
  }

  /** Raises the version of every card that `put` has returned, in place. */
  raiseVersions(by: number): void {
    this.reservation.after += by;
    for (const card of this.#versioned) card.version += by;
  }

  load(cards: readonly StoredCard[]): void {
    for (const card of cards) if (!this.#cards.has(card.id)) this.#hold(card);
  }

  get(id: string): StoredCard | undefined {
    return this.#cards.get(id);
  }

  openIn(agentId: string, groupId: string): StoredCard | undefined {
    return this.#open.get(groupOf(agentId, groupId));
  }

  /**
   * Records a card's new state, and returns it with its version, its fingerprint and its cause. The version
   * and the cause can still change, so read them from the returned card only after the commit.
   */
  put(card: StoredCard): StoredCard {
    const before = this.#cards.get(card.id);
    this.#changeCount += 1;
    const after = { ...card, version: this.version, fingerprint: fingerprintAfter(before, card) };
    Object.assign(after, countingOf(before, card));
    const alarmEnd = before && alarmEndOf(before, after);
    if (alarmEnd) this.alarmEnds.push(alarmEnd);
    this.#versioned.push(after);
    this.#record(card.id, after);
    this.#hold(after);
    return after;
  }

  delete(card: StoredCard): void {
    this.#changeCount += 1;
    this.#record(card.id, undefined);
    this.#cards.delete(card.id);
    this.#close(card);
  }

  /** For a change that shows on a fleet's cards and writes none of them. */
  resetStreams(fleet: string): void {
    this.#changeCount += 1;
    this.resetFleets.add(fleet);
  }

  #record(id: string, after: StoredCard | undefined): void {
    const askEvent = askEventOf(this.#cards.get(id), after);
    if (askEvent) this.runEvents.push(askEvent);
    const { before } = this.#changes.get(id) ?? { before: this.#cards.get(id) };
    this.#changes.set(id, { before, after });
  }

  #hold(card: StoredCard): void {
    this.#cards.set(card.id, card);
    if (card.archived_at) this.#close(card);
    else this.#open.set(groupOf(card.agent_id, card.group_id), card);
  }

  #close({ id, agent_id, group_id }: StoredCard): void {
    if (this.openIn(agent_id, group_id)?.id === id) this.#open.delete(groupOf(agent_id, group_id));
  }
}
