import { type FailedSpan, type Message, runIdOfSpan, type SpansMessage } from '@agent-center/contracts';
import { mapInTurns } from '@agent-center/runtime';
import {
  type FeedChange,
  loadSpanTrees,
  recordSpanTrees,
  runsNamed,
  type TraceKey,
} from '@agent-center/store';
import { SpanTree } from './span-tree.ts';

const keyOf = ({ agent_id, trace_id }: TraceKey): string => `${agent_id} ${trace_id}`;

function traceOf(message: Message): TraceKey | [] {
  const { agent_id } = message;
  if (message.kind === 'spans') return { agent_id, trace_id: message.trace_id };
  return message.kind === 'fire' && message.span ? { agent_id, trace_id: message.span.trace_id } : [];
}

/** The span trees that one batch changes. A batch with no spans reads and writes nothing for them. */
export class SpanTrees {
  readonly #trees = new Map<string, TraceKey & { tree: SpanTree }>();

  static async load(feed: FeedChange, messages: readonly Message[]): Promise<SpanTrees> {
    const trees = new SpanTrees();
    const traces = new Map(messages.flatMap(traceOf).map((trace) => [keyOf(trace), trace]));
    if (traces.size === 0) return trees;
    await mapInTurns(await loadSpanTrees(feed, [...traces.values()]), (row) =>
      trees.#trees.set(keyOf(row), { ...row, tree: new SpanTree(row.tree) }),
    );
    return trees;
  }

  add({ agent_id, trace_id, spans }: SpansMessage): void {
    this.#treeOf({ agent_id, trace_id }).add(spans);
  }

  /** Whether a failure is to raise a card, which it is not if its error has done so from another span. */
  admit(agent_id: string, span: FailedSpan): boolean {
    return this.#treeOf({ agent_id, trace_id: span.trace_id }).raiserOf(span) === span.id;
  }

  /** Writes the trees, and gives their runs the new totals of tokens. */
  async save(feed: FeedChange, now: Date): Promise<void> {
    if (this.#trees.size === 0) return;
    const traces = [...this.#trees.values()];
    const changes = await mapInTurns(traces, ({ agent_id, trace_id, tree }) =>
      tree
        .changedTotals()
        .map(({ id, ...change }) => ({ agent_id, run_id: runIdOfSpan(trace_id, id), ...change })),
    ).then((lists) => lists.flat());

    const earlier = changes.filter(({ agent_id, run_id }) => !feed.runs.idOf(agent_id, run_id));
    if (earlier.length > 0) feed.runs.load((await feed.read(runsNamed(earlier)))[0]);
    for (const { agent_id, run_id, tokens, isCorrection } of changes) {
      const run = feed.runs.idOf(agent_id, run_id);
      const report = { run_id, ...tokens };
      if (run)
        feed.draft.runEvents.push({ kind: 'report', run, report, at: now.toISOString(), isCorrection });
    }
    recordSpanTrees(
      feed,
      traces.map((trace) => ({ ...trace, tree: trace.tree.stored })),
      now,
    );
  }

  #treeOf(trace: TraceKey): SpanTree {
    const held = this.#trees.get(keyOf(trace)) ?? { ...trace, tree: new SpanTree() };
    this.#trees.set(keyOf(trace), held);
    return held.tree;
  }
}
