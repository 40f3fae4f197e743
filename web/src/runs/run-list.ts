import type { Page, Run } from '@agent-center/contracts';
import { shallowRef } from 'vue';
import { findAnchor } from './anchor.ts';
import type { RunQuery } from './filter.ts';

/** The next page is asked for this many rows before it is needed. */
const LOOKAHEAD = 30;
/** Going to the end loads this many rows at most, since there can be millions. */
const MAX_ROWS_TO_END = 20_000;
/** The rows in sight are looked for this far below where they were. */
const MAX_SHIFT = 2000;

/** Where a page starts: in which of the queries, and at which of its cursors. */
interface Position {
  query: number;
  cursor?: string;
}

interface LoadedPage {
  runs: Run[];
  next: Position | undefined;
  /** How many refreshes had been asked for when it was fetched. */
  refreshes: number;
}

const countOf = (pages: LoadedPage[]): number => pages.reduce((count, { runs }) => count + runs.length, 0);
const runsOf = (pages: LoadedPage[]): Run[] => pages.flatMap(({ runs }) => runs);
const nextAfter = (pages: LoadedPage[]): Position | undefined =>
  pages.length > 0 ? pages.at(-1)?.next : { query: 0 };

/**
 * The runs of some queries, one query after the other. A refresh fetches only the pages that are in sight, so its
 * cost does not grow with the list. The pages above those are fetched when they come into sight. Those below are
 * dropped, because they no longer start where the fresh ones end.
 */
export class RunList {
  /** Undefined until the first page comes. */
  readonly runs = shallowRef<Run[]>();
  readonly isComplete = shallowRef(false);
  readonly error = shallowRef<unknown>();
  #pages: LoadedPage[] = [];
  #refreshes = 0;
  #inSight = { first: 0, last: 0 };
  #work = Promise.resolve();

  constructor(
    private readonly queries: RunQuery[],
    private readonly fetchPage: (query: RunQuery) => Promise<Page<Run>>,
  ) {}

  /** Says which rows are in sight, by their indexes. */
  show(first: number, last: number): Promise<void> {
    this.#inSight = { first, last };
    return this.#inTurn(() => this.error.value || this.#updateRowsInSight());
  }

  refresh(): Promise<void> {
    return this.#inTurn(() => {
      this.#refreshes += 1;
      return this.#updateRowsInSight();
    });
  }

  /** `arrive` must bring the end into sight, or the next refresh would drop it again. */
  loadToEnd(arrive: () => Promise<void>): Promise<void> {
    return this.#inTurn(async () => {
      const lastWanted = countOf(this.#pages) + MAX_ROWS_TO_END;
      await this.#fetchAfter(this.#pages, () => lastWanted);
      await arrive();
    });
  }

  #inTurn(work: () => unknown): Promise<void> {
    this.#work = this.#work.then(work).then(
      () => undefined,
      (error: unknown) => void (this.error.value = error),
    );
    return this.#work;
  }

  async #updateRowsInSight(): Promise<void> {
    const { first, last } = this.#inSight;
    let end = 0;
    const outdated = this.#pages.findIndex(({ runs, refreshes }) => {
      const start = end;
      end += runs.length;
      return refreshes < this.#refreshes && end >= first && start <= last + LOOKAHEAD;
    });
    const kept = outdated < 0 ? this.#pages : this.#pages.slice(0, outdated);
    if (outdated >= 0 || (nextAfter(kept) && countOf(kept) <= last + LOOKAHEAD))
      await this.#fetchAfter(kept, (pages) => this.#lastInSightIn(pages) + LOOKAHEAD);
  }

  /**
   * Where the last row in sight is among fresh pages. The reader may have moved while those were fetched, and new runs
   * may have pushed the rows down. At the top of the list, the reader does not follow them.
   */
  #lastInSightIn(pages: LoadedPage[]): number {
    const { first, last } = this.#inSight;
    if (first === 0 || first >= countOf(this.#pages)) return last;
    const anchor = findAnchor(runsOf(this.#pages), runsOf(pages), first);
    return last + (anchor ? Math.max(0, anchor.to - anchor.from) : MAX_SHIFT);
  }

  async #fetchAfter(kept: LoadedPage[], lastWantedOf: (pages: LoadedPage[]) => number): Promise<void> {
    let pages = kept;
    for (
      let from = nextAfter(pages);
      from && (pages === kept || countOf(pages) <= lastWantedOf(pages));
      from = nextAfter(pages)
    ) {
      const { items, next_cursor: cursor } = await this.fetchPage({
        ...this.queries[from.query],
        cursor: from.cursor,
      });
      const nextQuery = from.query + 1 < this.queries.length ? { query: from.query + 1 } : undefined;
      // A run whose state has changed since an earlier page was fetched can be in both.
      const ids = new Set(items.map(({ id }) => id));
      pages = [
        ...pages.map((page) => ({ ...page, runs: page.runs.filter(({ id }) => !ids.has(id)) })),
        { runs: items, next: cursor ? { query: from.query, cursor } : nextQuery, refreshes: this.#refreshes },
      ];
      // A search of many runs takes many requests, and its first matches should not wait for the last.
      if (this.#pages.length === 0) this.runs.value = runsOf(pages);
    }
    this.#pages = pages;
    this.runs.value = runsOf(pages);
    this.isComplete.value = !nextAfter(pages);
    this.error.value = undefined;
  }
}
