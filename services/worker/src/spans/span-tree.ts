import type { FailedSpan, TracedSpan } from '@agent-center/contracts';
import type { StoredSpanTree } from '@agent-center/store';
import { COUNTS, type Tokens, tokenTotals } from './token-totals.ts';

/** A tree is rewritten whole, so its size is limited. The second half is kept for runs and spans with tokens. */
export const MAX_SPANS = 10_000;
const MAX_FAILURES = 100;
const MAX_ANCESTORS = 100;
/** An SDK may take a span's start from a coarser clock than its duration, so a child can seem to outlast its parent. */
const CLOCK_ERROR_MS = 2;

export interface ChangedTotal {
  /** The id of the run's span. */
  id: string;
  tokens: Tokens;
  /** Whether a count has gone down, as it does when a span's real parent comes after another stood in. */
  isCorrection: boolean;
}

/** What one trace has sent so far. Adding a span is a union, so neither their order nor a repeat matters. */
export class SpanTree {
  readonly #spans: Map<string, TracedSpan>;
  readonly #failures: StoredSpanTree['failures'];
  readonly #totalsBefore: Map<string, Tokens>;

  constructor({ spans, failures }: StoredSpanTree = { spans: [], failures: [] }) {
    this.#spans = new Map(spans.map((span) => [span.id, span]));
    this.#failures = failures;
    this.#totalsBefore = tokenTotals(this.#spans);
  }

  add(spans: readonly TracedSpan[]): void {
    for (const span of spans) {
      const known = this.#spans.get(span.id);
      const room = span.is_run || span.input_tokens || span.output_tokens ? MAX_SPANS : MAX_SPANS / 2;
      // A chain is found to be a run only if it comes along with its parents, which a repeat may be the first to do.
      if (known ? span.is_run && !known.is_run : this.#spans.size < room) this.#spans.set(span.id, span);
    }
  }

  /** The id of the span that raises the card for this failure: its own, unless the error has passed through another. */
  raiserOf({ id, origin }: FailedSpan): string {
    const line = this.#lineOf(id);
    const earlier =
      this.#failures.find((other) => other.id === id) ??
      this.#failures.find(
        (other) =>
          (origin === undefined || other.origin === undefined || origin === other.origin) &&
          this.#mayBeNested(line, this.#lineOf(other.id)),
      );
    if (!earlier && this.#failures.length < MAX_FAILURES) this.#failures.push({ id, origin });
    return earlier?.id ?? id;
  }

  /** The runs whose tokens have changed since it was loaded. */
  changedTotals(): ChangedTotal[] {
    return [...tokenTotals(this.#spans)].flatMap(([id, tokens]) => {
      const before = this.#totalsBefore.get(id);
      const changes = COUNTS.map((name) => (tokens[name] ?? -1) - (before?.[name] ?? -1));
      return changes.some(Boolean) ? { id, tokens, isCorrection: changes.some((change) => change < 0) } : [];
    });
  }

  get stored(): StoredSpanTree {
    return { spans: [...this.#spans.values()], failures: this.#failures };
  }

  /** A span's id and those above it, up to the first that has not come. It ends in '' if it reaches a root. */
  #lineOf(id: string): string[] {
    const line = [id];
    let span = this.#spans.get(id);
    while (span && line.length < MAX_ANCESTORS) {
      line.push(span.parent ?? '');
      span = this.#spans.get(span.parent ?? '');
    }
    return line;
  }

  #mayBeNested(a: string[], b: string[]): boolean {
    return this.#mayLieBelow(a, b) || this.#mayLieBelow(b, a);
  }

  /** Two lines that end in different places may yet be joined by a span that has not come, if their times allow it. */
  #mayLieBelow(innerLine: string[], outerLine: string[]): boolean {
    const [innerId = '', outerId = ''] = [innerLine[0], outerLine[0]];
    if (innerLine.includes(outerId)) return true;
    if (innerLine.at(-1) === outerLine.at(-1)) return false;
    const [inner, outer] = [this.#spans.get(innerId), this.#spans.get(outerId)];
    if (!inner || !outer) return true;
    return inner.start >= outer.start - CLOCK_ERROR_MS && inner.end <= outer.end + CLOCK_ERROR_MS;
  }
}
