import { type Toast, toast } from '../../ui/toasts.ts';

const MAX_UNDO_STEPS = 20;

/** Takes back one action. */
export type UndoStep = () => Promise<void>;

let steps: UndoStep[] = [];
let lastTaken: Promise<unknown> = Promise.resolve();
let dismissLast = (): void => {};

/** Replaces the last toast that told of a success, so that a run of actions leaves one toast. */
export function tell(content: Toast): () => void {
  dismissLast();
  dismissLast = toast(content);
  return dismissLast;
}

export const canUndo = (step: UndoStep): boolean => steps.includes(step);

export function forget(step: UndoStep): void {
  steps = steps.filter((each) => each !== step);
}

function undo(step: UndoStep | undefined): void {
  if (!step || !canUndo(step)) return;
  forget(step);
  // Steps take turns. One whose action is still on its way would otherwise be overtaken by the step before it.
  lastTaken = lastTaken.then(step, step);
}

/** Makes it the next step that `z` takes, and returns a toast's button that takes it too. */
export function remember(step: UndoStep): NonNullable<Toast['action']> {
  steps = [...steps, step].slice(-MAX_UNDO_STEPS);
  return { label: 'Undo', key: 'Z', run: () => undo(step) };
}

/** Says that a step failed, and keeps it so that it can be tried again. */
export function undoFailed(step: UndoStep, detail: string): void {
  const action = { label: 'Try again', run: remember(step).run };
  toast({ tone: 'danger', message: 'Could not undo', detail, action });
}

export const undoLast = (): void => undo(steps.at(-1));
