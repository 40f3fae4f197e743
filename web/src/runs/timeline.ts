import type { Run, RunDetail, RunStep } from '@agent-center/contracts';

/** How many steps are shown at first, and how many more each time that earlier ones are asked for. */
const STEPS_AT_A_TIME = 100;
const MAX_PAGE_SIZE = 200;
/** Every refresh fetches all that are shown, so past this many a new step pushes out the earliest. */
const MAX_STEPS_UNASKED = 1000;

export interface Timeline {
  run: Run;
  /** Oldest first. */
  steps: RunStep[];
  hasEarlier: boolean;
}

/** Fetches a page of a run's steps, newest first. */
type FetchPage = (query: { limit: number; cursor?: string }) => Promise<RunDetail>;

/**
 * A run with its latest steps. They reach back as far as those that are `shown`, so that no step is taken from
 * someone who is reading it. Those are fetched again too, since their cards may have been archived or erased.
 */
export async function fetchTimeline(
  fetchPage: FetchPage,
  shown: readonly RunStep[],
  wantsEarlier: boolean,
): Promise<Timeline> {
  const earlier = wantsEarlier || shown.length === 0 ? STEPS_AT_A_TIME : 0;
  const most = Math.max(MAX_STEPS_UNASKED, shown.length) + earlier;
  const limit = Math.min(MAX_PAGE_SIZE, shown.length + STEPS_AT_A_TIME);
  // A step's id is its number in the run. The first that is shown may be gone, so it is not looked for.
  const first = Number(shown[0]?.id ?? Infinity);

  const { steps, next_cursor, ...run } = await fetchPage({ limit });
  const countWanted = (): number =>
    Math.min(most, steps.filter(({ id }) => Number(id) >= first).length + earlier);
  const mayLackSome = (): boolean =>
    steps.length < countWanted() || (steps.length < most && Number(steps.at(-1)?.id) > first);

  let cursor = next_cursor;
  while (cursor && mayLackSome()) {
    const page = await fetchPage({ limit, cursor });
    steps.push(...page.steps);
    cursor = page.next_cursor;
  }
  const count = countWanted();
  return { run, steps: steps.slice(0, count).reverse(), hasEarlier: Boolean(cursor) || steps.length > count };
}
