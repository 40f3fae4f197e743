// Reads the labelled asks in test/fixtures/causes, and scores a way of folding them against their labels.
import { readFileSync } from 'node:fs';

export interface LabelledAsk {
  title: string;
  body: string;
  /** The obstacle that the ask shares with others. Undefined if it stands alone. */
  cause: string | undefined;
}

const AGENTS_PER_WORDING = 3;

const TASKS = [
  'the quarterly forecast',
  'the schema migration',
  'the newsletter',
  'the security audit',
  'the catalog import',
  'the nightly benchmark',
  'the onboarding guide',
];

/**
 * In the file, "= name" starts a cause and "= -" starts asks that each stand alone. Every other line is
 * "title | body", in which {task} and {n} differ for each agent.
 */
export function readLabelledAsks(file: string | URL): LabelledAsk[] {
  const asks: LabelledAsk[] = [];
  let cause: string | undefined;
  for (const line of readFileSync(file, 'utf8').split(/\r?\n/)) {
    if (!line || line.startsWith('#')) continue;
    if (line.startsWith('= ')) {
      cause = line === '= -' ? undefined : line.slice(2);
      continue;
    }
    for (let agent = 0; agent < (cause ? AGENTS_PER_WORDING : 1); agent++) {
      const [title, ...body] = line
        .replaceAll('{task}', TASKS[asks.length % TASKS.length])
        .replaceAll('{n}', String(11 + asks.length * 3))
        .split(' | ');
      asks.push({ title, body: body.join(' | '), cause });
    }
  }
  return asks;
}

/** Scores a function that gives each ask the key of its row, or undefined for a row of its own. */
export function scoreFolding(asks: LabelledAsk[], rowOf: (ask: LabelledAsk) => string | undefined) {
  const rows = groupBy(asks, rowOf);
  const byCause = (some: LabelledAsk[]) => groupBy(some, ({ cause }) => cause);
  const [folded, shared, right] = [rows, byCause(asks), rows.flatMap(byCause)].map(pairsWithin);
  return {
    /** Of the pairs of asks that share a row, the part that share a cause. */
    precision: folded ? right / folded : 1,
    /** Of the pairs of asks that share a cause, the part that share a row. */
    recall: shared ? right / shared : 1,
    /** The titles of the asks that stand alone, and were folded with others. */
    buried: rows
      .flatMap((row) => (row.length > 1 ? row.filter(({ cause }) => !cause) : []))
      .map(({ title }) => title),
  };
}

/** An ask without a key is in no group. */
function groupBy(asks: LabelledAsk[], keyOf: (ask: LabelledAsk) => string | undefined): LabelledAsk[][] {
  const groups = new Map<string, LabelledAsk[]>();
  for (const ask of asks) {
    const key = keyOf(ask);
    if (key !== undefined) groups.set(key, [...(groups.get(key) ?? []), ask]);
  }
  return [...groups.values()];
}

function pairsWithin(groups: LabelledAsk[][]): number {
  return groups.reduce((pairs, { length }) => pairs + (length * (length - 1)) / 2, 0);
}
