import type { Run } from '@agent-center/contracts';

/** A run's indexes in a list before and after a change. */
export interface Anchor {
  from: number;
  to: number;
}

/** What the lists are ordered by. A run for which this has changed has gone elsewhere. */
const sortKeyOf = ({ id, state_since, ask }: Run): string => `${id} ${state_since} ${Boolean(ask)}`;

/** The first run at or below `start` that has kept its place in the order. It shows how far the rows there moved. */
export function findAnchor(before: readonly Run[], after: readonly Run[], start: number): Anchor | undefined {
  const indexes = new Map(after.map((run, index) => [sortKeyOf(run), index]));
  for (const [from, run] of before.entries()) {
    const to = from >= start ? indexes.get(sortKeyOf(run)) : undefined;
    if (to !== undefined) return { from, to };
  }
  return undefined;
}

/**
 * The index of the row that now follows a run that has left the list, or undefined if that part of the list is no
 * longer loaded. `start` is where the run was.
 */
export function findGap(before: readonly Run[], after: readonly Run[], start: number): number | undefined {
  return findAnchor(before, after, start)?.to ?? (start <= after.length ? start : undefined);
}
