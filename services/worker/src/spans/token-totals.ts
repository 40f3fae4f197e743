import type { TracedSpan } from '@agent-center/contracts';

export type Tokens = Pick<TracedSpan, 'input_tokens' | 'output_tokens'>;
export type SpansById = ReadonlyMap<string, TracedSpan>;

export const COUNTS = ['input_tokens', 'output_tokens'] as const;
const MAX_TOTAL = 1e15;
/** This bounds the search for a stand-in parent, which compares each orphan with each run. */
const MAX_STAND_INS = 200;

const durationOf = ({ start, end }: TracedSpan): number => end - start;

/** The spans with each parent before its children. Those whose parents form a ring are left out. */
function topDown(spans: SpansById, parentOf: (span: TracedSpan) => string | undefined): TracedSpan[] {
  const order: TracedSpan[] = [];
  const children = new Map<string, TracedSpan[]>();
  for (const span of spans.values()) {
    const parent = parentOf(span);
    if (parent === undefined || !spans.has(parent)) order.push(span);
    else if (children.has(parent)) children.get(parent)?.push(span);
    else children.set(parent, [span]);
  }
  for (const span of order) for (const child of children.get(span.id) ?? []) order.push(child);
  return order;
}

/**
 * Ingest drops a plain span that comes apart from the rest of its trace, which orphans its children. The shortest run
 * that lasted throughout an orphan stands in for its parent. That cannot wait for the root, which may be dropped too.
 */
function standInParents(spans: SpansById): Map<string, string> {
  const order = topDown(spans, ({ parent }) => parent);
  const orphans = order.filter(({ parent }) => parent !== undefined && !spans.has(parent));
  const standIns = new Map<string, string>();
  if (orphans.length === 0) return standIns;

  const missingAncestor = new Map<string, string | undefined>();
  for (const { id, parent } of order)
    missingAncestor.set(id, parent !== undefined && spans.has(parent) ? missingAncestor.get(parent) : parent);
  const runs = order
    .filter(({ is_run }) => is_run)
    .sort((a, b) => durationOf(a) - durationOf(b))
    .slice(-MAX_STAND_INS);

  for (const orphan of orphans) {
    const standIn = runs.find((run) => {
      if (run.start > orphan.start || run.end < orphan.end) return false;
      const missing = missingAncestor.get(run.id);
      // A run below the same missing span is not above the orphan, and two orphans must not take each other.
      return missing === undefined || (missing !== orphan.parent && durationOf(run) > durationOf(orphan));
    });
    if (standIn) standIns.set(orphan.id, standIn.id);
  }
  return standIns;
}

/** Each run's tokens, by its span's id. A span's own count already includes whatever lies below it. */
export function tokenTotals(spans: SpansById): Map<string, Tokens> {
  const standIns = standInParents(spans);
  const parentOf = ({ id, parent }: TracedSpan): string | undefined => standIns.get(id) ?? parent;
  const below = new Map<string | undefined, Tokens>();
  const totals = new Map<string, Tokens>();
  for (const span of topDown(spans, parentOf).reverse()) {
    const total: Tokens = {};
    const ofParent = below.get(parentOf(span)) ?? {};
    for (const name of COUNTS) {
      // Some instrumentations put a count of 0 on an agent's span when they have none.
      const count = span[name] || (below.get(span.id)?.[name] ?? span[name]);
      if (count === undefined) continue;
      total[name] = count;
      ofParent[name] = Math.min(MAX_TOTAL, (ofParent[name] ?? 0) + count);
    }
    below.set(parentOf(span), ofParent);
    if (span.is_run) totals.set(span.id, total);
  }
  return totals;
}
