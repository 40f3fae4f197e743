import type { Instruction, Learning, StateSignal, Task } from '@agent-center/contracts';
import { SEVERITIES } from '@agent-center/contracts/awareness-basics';
import type { FoldedEvent, SurfaceView } from '@agent-center/store/awareness';
import type { Item } from './lines.ts';

/** What each may take before the others have had their turn. Whatever one leaves goes to the rest. */
const SHARES = { guidance: 0.35, eachChannelsBest: 0.5, states: 0.2, tasks: 0.25 };

const TASK_ORDER = ['open', 'blocked', 'claimed', 'done'];
const PRIORITY_ORDER = ['urgent', 'high', 'normal', 'low', 'min'];

const numberOf = ({ id }: Item): number => Number(id.slice(id.indexOf('_') + 1));

/** By rank, lowest first. Within a rank the channels take turns, so that a loud one cannot starve the others. */
function inTurns<Each extends Item>(
  items: readonly Each[],
  rankOf: (item: Each) => number,
  compare: (a: Each, b: Each) => number,
): Each[] {
  const taken = new Map<string, number>();
  const seated = items.toSorted(compare).map((item) => {
    const rank = rankOf(item);
    const turn = taken.get(`${rank} ${item.channel}`) ?? 0;
    taken.set(`${rank} ${item.channel}`, turn + 1);
    return { item, rank, turn };
  });
  return seated.sort((a, b) => a.rank - b.rank || a.turn - b.turn).map(({ item }) => item);
}

function firstOfEachChannel(events: readonly FoldedEvent[]): FoldedEvent[] {
  const seen = new Set<string>();
  return events.filter(({ channel }) => !seen.has(channel) && seen.add(channel));
}

function guidanceFor(
  signals: readonly (FoldedEvent | StateSignal | Task)[],
  { guidance }: SurfaceView,
): (Instruction | Learning)[] {
  const scopes = new Set(
    signals.flatMap(({ channel, kind }) => [`${channel}\n${channel}`, `${channel}\nkind:${kind}`]),
  );
  return guidance.filter(({ channel, scope }) => scopes.has(`${channel}\n${scope}`));
}

export interface Chosen {
  events: FoldedEvent[];
  states: StateSignal[];
  tasks: Task[];
  guidance: (Instruction | Learning)[];
  /** In the scope of a chosen signal, and too long for what was left. */
  instructionsLeftOut: number;
}

/** Picks what fits in `room`, each list in the order to show it. */
export function choose(view: SurfaceView, room: number, costOf: (item: Item) => number): Chosen {
  const events = inTurns(
    view.events.items,
    ({ severity }) => -SEVERITIES.indexOf(severity),
    (a, b) => numberOf(b) - numberOf(a),
  );
  const states = inTurns(
    view.states.items,
    ({ status }) => Number(status !== 'current'),
    (a, b) => Date.parse(b.changed_at) - Date.parse(a.changed_at),
  );
  const tasks = inTurns(
    view.tasks.items,
    ({ status, priority }) => TASK_ORDER.indexOf(status) * 10 + PRIORITY_ORDER.indexOf(priority),
    (a, b) => numberOf(a) - numberOf(b),
  );

  const chosen = new Set<Item>();
  const isChosen = (item: Item): boolean => chosen.has(item);
  let left = room;

  /** Stops at the first that does not fit, so that nothing is shown in the place of something better. */
  function take(items: readonly Item[], share = Infinity): void {
    const floor = left - share;
    for (const item of items) {
      if (chosen.has(item)) continue;
      if (left <= floor || costOf(item) > left) return;
      left -= costOf(item);
      chosen.add(item);
    }
  }
  const takeSignals = (): void => [events, tasks, states].forEach((items) => take(items));
  const inScope = (): (Instruction | Learning)[] =>
    guidanceFor([...events, ...states, ...tasks].filter(isChosen), view);
  const takeGuidance = (): void => inScope().forEach((item) => take([item]));

  const wanted = guidanceFor([...events, ...states, ...tasks], view).reduce(
    (sum, item) => sum + costOf(item),
    0,
  );
  const reserved = Math.min(wanted, Math.floor(room * SHARES.guidance));
  left -= reserved;
  const forSignals = left;
  take(firstOfEachChannel(events), forSignals * SHARES.eachChannelsBest);
  take(states, forSignals * SHARES.states);
  take(tasks, forSignals * SHARES.tasks);
  takeSignals();
  left += reserved;
  takeGuidance();
  takeSignals();
  takeGuidance();

  return {
    events: events.filter(isChosen),
    states: states.filter(isChosen),
    tasks: tasks.filter(isChosen),
    guidance: view.guidance.filter(isChosen),
    instructionsLeftOut: inScope().filter((item) => item.type === 'instruction' && !chosen.has(item)).length,
  };
}
