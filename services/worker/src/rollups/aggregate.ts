import {
  type RollupAdditions,
  ALL_FLEETS,
  type ChangedCard,
  type CountedCard,
  DAY,
  type FleetRollup,
  isoOf,
  MINUTE,
  MINUTE_MS,
  type NoiseRollup,
  SPANS,
  startOf,
} from '@agent-center/store';

/**
 * Where each bin of waiting times starts, in seconds. Bins are stored, so never change or remove an entry.
 */
const WAIT_BINS = [
  ...[0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 45],
  ...[1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 30, 45].map((minutes) => minutes * 60),
  ...[1, 1.5, 2, 3, 4, 6, 8, 12, 18].map((hours) => hours * 3600),
  ...[1, 1.5, 2, 3, 5, 7, 10, 14, 21, 30].map((days) => days * 86_400),
];

type Span = Pick<FleetRollup, 'span' | 'start'>;

const orNull = (time: number | null): string | null => (time === null ? null : isoOf(time));

/** Accumulates the amounts to add to each rollup row, and skips rows that have already expired. */
class RollupSums {
  readonly fleets = new Map<string, FleetRollup>();
  readonly noise = new Map<string, NoiseRollup>();
  readonly #spans = new Map<number, Span[]>();

  constructor(
    private readonly horizon: number,
    private readonly now: number,
  ) {}

  addToFleet(fleet: string, at: number, sum: Omit<FleetRollup, keyof Span | 'scope'>): void {
    for (const { span, start } of this.#spansOf(at)) {
      for (const scope of [fleet, ALL_FLEETS]) {
        const key = `${span} ${start} ${sum.measure} ${sum.bin} ${scope}`;
        const row = this.fleets.get(key) ?? { span, start, scope, ...sum, count: 0, ms: 0 };
        row.count += sum.count;
        row.ms += sum.ms;
        this.fleets.set(key, row);
      }
    }
  }

  addNoise(at: number, sum: Omit<NoiseRollup, keyof Span>): void {
    if (sum.count === 0) return;
    for (const { span, start } of this.#spansOf(at)) {
      const key = `${span} ${start} ${sum.key}`;
      const row = this.noise.get(key) ?? { span, start, ...sum, count: 0 };
      row.count += sum.count;
      if (Number(sum.card_id) > Number(row.card_id)) row.card_id = sum.card_id;
      this.noise.set(key, row);
    }
  }

  #spansOf(at: number): Span[] {
    const minute = startOf(MINUTE, at);
    const spans =
      this.#spans.get(minute) ??
      SPANS.filter(({ keptFor }) => minute >= Math.max(this.horizon, this.now - keptFor * MINUTE_MS)).map(
        ({ span }) => ({ span, start: isoOf(startOf(span, minute)) }),
      );
    this.#spans.set(minute, spans);
    return spans;
  }
}

/** Thousands of fires can share a minute, so they are summed by minute before they are added to the rows. */
function addPosts(card: ChangedCard, groupIsKnown: boolean, sums: RollupSums): void {
  const minutes = new Map<number, { activity: number; attention: number; repeats: number }>();
  for (const [number, at, category] of card.fires) {
    const minute = startOf(MINUTE, at);
    const posts = minutes.get(minute) ?? { activity: 0, attention: 0, repeats: 0 };
    posts[category] += 1;
    if (number > 1 || groupIsKnown) posts.repeats += 1;
    minutes.set(minute, posts);
  }

  const { fleet, id: card_id } = card;
  for (const [at, { activity, attention, repeats }] of minutes) {
    if (activity) sums.addToFleet(fleet, at, { measure: 'activity', bin: 0, count: activity, ms: 0 });
    if (attention) sums.addToFleet(fleet, at, { measure: 'attention', bin: 0, count: attention, ms: 0 });
    sums.addNoise(at, { kind: 'agent', key: card.agent_id, fleet, card_id, count: activity + attention });
    sums.addNoise(at, { kind: 'group', key: card.group_hash, fleet, card_id, count: repeats });
  }
}

/**
 * Counts how long a card waited for a person. A wait ends when the card fires as activity or is archived. An
 * archive can be undone, so its wait is subtracted whenever the card changes, and added again if the card is
 * still archived.
 */
function addWaits(card: ChangedCard, sums: RollupSums): Pick<CountedCard, 'waiting_since' | 'waited_until'> {
  const addWait = (since: number | null, until: number | null, count: 1 | -1): void => {
    if (since === null || until === null) return;
    const ms = Math.max(0, until - since);
    const bin = WAIT_BINS.findLast((seconds) => seconds * 1000 <= ms) ?? 0;
    sums.addToFleet(card.fleet, until, { measure: 'wait', bin, count, ms: ms * count });
  };

  let since = card.counted.waiting_since;
  addWait(since, card.counted.waited_until, -1);
  for (const [, at, category] of card.fires) {
    if (category === 'activity') addWait(since, at, 1);
    since = category === 'attention' ? (since ?? at) : null;
  }
  if (!card.is_complete) return { waiting_since: orNull(since), waited_until: null };

  // Use the card's own `waiting_since`, because the occurrence that began the wait may have been pruned.
  addWait(card.waiting_since, card.archived_at, 1);
  return { waiting_since: orNull(card.waiting_since), waited_until: orNull(card.archived_at) };
}

/**
 * Computes what the changed cards add to the rollups. The totals do not depend on how the changes are split
 * into chunks. `horizon` is the time before which the rollups have expired.
 */
export function aggregate(changed: readonly ChangedCard[], horizon: number, now: number): RollupAdditions {
  const sums = new RollupSums(horizon, now);
  const groups = new Set<string>();
  const cards = changed.map((card): CountedCard => {
    // An alarm waits for a person as any ask does, but its agent has posted nothing.
    if (!card.is_alarm) addPosts(card, card.group_is_known || groups.has(card.group_hash), sums);
    groups.add(card.group_hash);
    return {
      group_hash: card.group_hash,
      card_id: card.id,
      occurrences: card.through,
      // This is never earlier than the horizon. Otherwise the record of a card with a long history could
      // expire between two of its chunks.
      last_day: isoOf(startOf(DAY, Math.max(card.last_seen_at, card.archived_at ?? 0, horizon))),
      ...addWaits(card, sums),
    };
  });
  const fleets = [...sums.fleets.values()].filter(({ count, ms }) => count !== 0 || ms !== 0);
  return { cards, fleets, noise: [...sums.noise.values()] };
}
