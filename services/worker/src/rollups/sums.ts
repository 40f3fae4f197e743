import {
  ALL_FLEETS,
  type FleetRollup,
  isoOf,
  MINUTE,
  MINUTE_MS,
  type NoiseRollup,
  SPANS,
  startOf,
} from '@agent-center/store';

type Span = Pick<FleetRollup, 'span' | 'start'>;

/** Accumulates the amounts to add to each rollup row, and skips rows that have already expired. */
export class RollupSums {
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
