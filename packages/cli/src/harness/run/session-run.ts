import type { ReportedState } from '@agent-center/contracts/run-state';
import { cut, oneLine } from '../../common/output.ts';
import type { Failure, HookEvent } from '../harnesses/harness.ts';
import { shortHash } from '../hook/short-hash.ts';
import { stoppedOn, withoutSecrets } from '../hook/wording.ts';
import { taskWords } from './task-words.ts';

export interface RunSettings {
  hasTaskWords: boolean;
  /** A turn at least this long raises an ask when it ends. */
  yourTurnAfterMs?: number;
}

/** What the hooks remember of a session's run. */
export interface SessionRun {
  state: ReportedState;
  detail?: string;
  /** Where the run began. The model may change folder as it works. */
  folder?: string;
  /** The first words of its first prompt. */
  task?: string;
  turnStartedAt: number;
  /** How long the last turn took, if it ended by itself. */
  turnMs?: number;
  /** The id of the ask that the end of its last turn raised. */
  ask?: string;
  isOver?: boolean;
}

const WAITING_FOR_SUBAGENTS = 'Waiting for its subagents';

/** A window that was only opened is no run, and a tool call may be a subagent's under an id of its own. */
const BEGINS_RUN: HookEvent['kind'][] = ['prompted', 'waiting', 'overdue', 'finished', 'failed'];

function failureDetail(failure: Failure): string {
  const text = [stoppedOn(failure), failure.detail && withoutSecrets(failure.detail)]
    .filter(Boolean)
    .join(': ');
  return cut(oneLine(`It ${text}`), 300);
}

function prompted(
  run: SessionRun,
  prompt: string | undefined,
  now: number,
  settings: RunSettings,
): SessionRun {
  const words = taskWords(prompt);
  // The harness wakes the session with its subagents' results, and to a person that is still the same turn.
  const goesOn = run.detail === WAITING_FOR_SUBAGENTS && !words;
  return {
    state: 'working',
    folder: run.folder,
    ...(settings.hasTaskWords && (run.task ? { task: run.task, detail: words } : { task: words })),
    turnStartedAt: goesOn ? run.turnStartedAt : now,
  };
}

function ended(run: SessionRun, { failure, isDeliberate }: HookEvent & { kind: 'ended' }): SessionRun {
  const over = { ...run, ask: undefined, isOver: true };
  if (failure) return { ...over, state: 'failed', detail: failureDetail(failure) };
  if (run.state === 'failed') return over;
  // No report can say "lost", so the run stays working and is given no more time.
  if (run.state === 'working' && !isDeliberate)
    return { ...over, detail: 'It was closed in the middle of a turn' };
  return { ...over, state: 'done', detail: undefined };
}

/** The run after an event. It is the same object if the event changes nothing. */
export function runAfter(
  before: SessionRun | undefined,
  event: HookEvent,
  now: number,
  settings: RunSettings,
): SessionRun | undefined {
  const mayBegin = BEGINS_RUN.includes(event.kind) || (event.kind === 'ended' && event.failure);
  if (event.isRunless || !(before ?? mayBegin)) return undefined;
  const run = before ?? { state: 'working', folder: event.folder, turnStartedAt: now };
  if (event.actor) return run;

  function turnEnded(state: ReportedState, detail: string): SessionRun {
    const after = run.state === 'working' ? { ...run, state, detail, turnMs: now - run.turnStartedAt } : run;
    // One event may fire two hooks, of which only the second has `--your-turn`. If both do, they derive the same id.
    const isLong = after.turnMs !== undefined && after.turnMs >= (settings.yourTurnAfterMs ?? Infinity);
    return isLong && !after.ask
      ? { ...after, ask: shortHash(`${event.session} ${run.turnStartedAt}`) }
      : after;
  }
  // Whoever interrupts a turn is at the keyboard, and needs no ping.
  const interrupted = (): SessionRun =>
    run.state === 'working' ? { ...run, state: 'waiting', detail: 'Interrupted. Your turn' } : run;

  switch (event.kind) {
    case 'prompted':
      return prompted(run, event.prompt, now, settings);
    // Another hook has refused the turn's end, or the harness has no prompt hook.
    case 'working':
    case 'alive':
      return run.state === 'working' ? run : prompted(run, undefined, now, settings);
    case 'finished':
      return event.hasSubagents
        ? { ...run, state: 'working', detail: WAITING_FOR_SUBAGENTS, ask: undefined }
        : turnEnded('waiting', 'Your turn');
    case 'failed':
      return { ...turnEnded('failed', ''), state: 'failed', detail: failureDetail(event) };
    case 'interrupted':
      return interrupted();
    case 'idle':
      return run.detail === WAITING_FOR_SUBAGENTS ? run : interrupted();
    case 'ended':
      return ended(run, event);
    case 'started':
    case 'pending':
    case 'overdue':
    case 'waiting':
      return run;
  }
}
