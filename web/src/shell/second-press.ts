// After an action, another card often takes the place of the one that was acted on. The second half of a double
// tap, a key that bounces and a key that is held would all land on that card before anybody has seen it.

const DOUBLE_PRESS_MS = 500;
/** How far a finger strays between two taps. */
const DOUBLE_TAP_PX = 24;

type Press = MouseEvent | KeyboardEvent;

let latest: Press | undefined;
let isGuarding = false;

const buttonOf = ({ target }: Event): Element | null => (target as Element).closest('button');

function repeats(first: Press, next: Press): boolean {
  // An event's own time is that of the input, however long the page took to get to it.
  const isSoon = next.timeStamp - first.timeStamp < DOUBLE_PRESS_MS;
  if (first instanceof KeyboardEvent)
    return next instanceof KeyboardEvent && next.key === first.key && (isSoon || next.repeat);
  if (next instanceof KeyboardEvent) return false;

  const isNear = Math.hypot(next.clientX - first.clientX, next.clientY - first.clientY) < DOUBLE_TAP_PX;
  const isSameButton = buttonOf(next) !== null && buttonOf(next) === buttonOf(first);
  // A `detail` of 2 is a double click by the person's own setting, which may be slower.
  return (isNear || isSameButton) && (isSoon || next.detail === 2);
}

function check(press: Press): void {
  if (isGuarding && latest && repeats(latest, press)) {
    press.preventDefault();
    press.stopImmediatePropagation();
  } else {
    latest = press;
    isGuarding = false;
  }
}

addEventListener('keydown', check, { capture: true });
// A click with no `detail` was made by a key, which has been checked already.
addEventListener('click', (click) => click.detail > 0 && check(click), { capture: true });
addEventListener('popstate', () => (isGuarding = false));

/** Call it while handling a click or a key that changes what the same press would act on. */
export function ignoreSecondPress(): void {
  isGuarding = true;
}
