import { type Database, isOutage } from '@agent-center/store';
import { hasUnscannedCards, listBacklogs, type NewPing, scanCards } from '@agent-center/store/pings';
import { routerOf } from './card-filter.ts';
import { DestinationTurns, MAX_TOGETHER } from './destination-turns.ts';
import { AddressedDispatcher } from './dispatch-addressed.ts';
import { writePingsAlone, writePingsTogether } from './write-pings.ts';

/** After this long, a round starts no further turn for a large backlog, and new cards are scanned again. */
const LARGE_TURNS_MS = 50;

/**
 * Turns changed cards into pings, in rounds. Each round does a little for everyone who has work, so a card
 * waits for about one round however large the backlogs of others are.
 */
export class Dispatcher {
  readonly #turns: DestinationTurns;
  readonly #addressed: AddressedDispatcher;

  constructor(
    private readonly db: Database,
    hasMail: boolean,
    private readonly send: (pings: NewPing[]) => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#addressed = new AddressedDispatcher(db, hasMail, (pings) => this.#queue(pings), onError);
    this.#turns = new DestinationTurns((id, cause) =>
      onError(new Error(`The pings of destination ${id} cannot be written: ${String(cause)}`)),
    );
  }

  /** Returns true if another round should follow at once. */
  async runRound(): Promise<boolean> {
    const { db } = this;
    const isBehind = await this.#scan();
    const { together, alone } = this.#turns.next(
      await listBacklogs(db, new Date().toISOString()),
      Date.now(),
    );
    const needsMore = together.length > 0 && (await this.#writeTogether(together));

    const endsAt = performance.now() + LARGE_TURNS_MS;
    for (const id of alone) {
      await this.#writeAlone(id);
      if (performance.now() >= endsAt) break;
    }
    const hasAddressed = await this.#addressed.runRound();
    return isBehind || needsMore || alone.length > 0 || hasAddressed;
  }

  /** Returns true if more cards wait. If it fails, the notices that were already recorded are still sent. */
  async #scan(): Promise<boolean> {
    if (!(await hasUnscannedCards(this.db, new Date().toISOString()))) return false;
    return scanCards(this.db, routerOf).catch((error: unknown) => {
      this.onError(error);
      return false;
    });
  }

  /** Returns true if there may be more to write. */
  async #writeTogether(ids: string[]): Promise<boolean> {
    // If this fails, their own turns show which of them is at fault, and report why.
    const { pings, leftOut } = await writePingsTogether(this.db, ids).catch(() => ({
      pings: [],
      leftOut: ids,
    }));
    this.#turns.separate(leftOut);
    await this.#queue(pings);
    return leftOut.length > 0 || ids.length === MAX_TOGETHER;
  }

  async #writeAlone(id: string): Promise<void> {
    this.#turns.recordTurn(id);
    try {
      await this.#queue(await writePingsAlone(this.db, id));
    } catch (error) {
      this.#turns.recordFailure(id, error, Date.now());
      if (isOutage(error)) throw error;
    }
  }

  /** The pings are stored, so the sweeper queues them if this fails. */
  #queue(pings: NewPing[]): Promise<void> {
    return this.send(pings).catch(this.onError);
  }
}
