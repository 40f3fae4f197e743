import { type Database, isOutage } from '@agent-center/store';
import {
  dropPrunedIncidentAsks,
  type NewPing,
  readPingWork,
  scanIncidentAsks,
  withPingsLock,
} from '@agent-center/store/pings';
import { isAddressedDue } from './addressed/plan-addressed.ts';
import { routeToPeople, writeAddressedPings } from './addressed/write-addressed.ts';
import { MAX_PENDING_EVENTS, writeIncidentEvents } from './incidents/write-events.ts';

const DESTINATIONS_PER_ROUND = 20;
const REST_AFTER_FAILURE_MS = 5000;
const LOOK_FOR_PRUNED_MS = 600_000;

/** The part of a round that is not driven by notices: addressed pings, and the events of incidents. */
export class AddressedDispatcher {
  /** By destination, or null for people. */
  readonly #restsUntil = new Map<string | null, number>();
  #looksForPrunedAt = 0;

  constructor(
    private readonly db: Database,
    private readonly hasMail: boolean,
    private readonly queue: (pings: NewPing[]) => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Returns true if another round should follow at once. */
  async runRound(): Promise<boolean> {
    const { db } = this;
    const now = Date.now();
    for (const [id, until] of this.#restsUntil) if (until <= now) this.#restsUntil.delete(id);
    const isAwake = ({ id }: { id: string | null }): boolean => !this.#restsUntil.has(id);
    const work = await readPingWork(db, new Date(now).toISOString());

    const addressed = work.addressed.filter((backlog) => isAwake(backlog) && isAddressedDue(backlog, now));
    for (const { id } of addressed.slice(0, DESTINATIONS_PER_ROUND))
      await this.#takeTurn(id, async () =>
        id ? this.queue(await writeAddressedPings(db, id)) : routeToPeople(db, this.hasMail),
      );

    if (work.incidentScan && now >= this.#looksForPrunedAt) {
      this.#looksForPrunedAt = now + LOOK_FOR_PRUNED_MS;
      await withPingsLock(db, dropPrunedIncidentAsks);
    }
    const scan = work.incidentScan?.is_behind ? await withPingsLock(db, scanIncidentAsks) : undefined;

    let goesOn = addressed.length > 0 || Boolean(scan?.has_more) || Boolean(scan?.has_news);
    for (const { id } of work.incidents.filter((each) => isAwake(each) && each.pending < MAX_PENDING_EVENTS))
      await this.#takeTurn(id, async () => {
        const { pings, hasChanged } = await writeIncidentEvents(db, id, Boolean(scan?.has_more));
        goesOn ||= hasChanged;
        await this.queue(pings);
      });
    return goesOn;
  }

  /** A destination whose pings cannot be written rests, so that it holds up no other. */
  async #takeTurn(id: string | null, write: () => Promise<void>): Promise<void> {
    try {
      await write();
    } catch (error) {
      if (isOutage(error)) throw error;
      this.#restsUntil.set(id, Date.now() + REST_AFTER_FAILURE_MS);
      this.onError(error);
    }
  }
}
