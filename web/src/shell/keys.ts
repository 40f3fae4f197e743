import { useEventListener } from '@vueuse/core';

const TAKES_KEYS = 'input:not([type=checkbox]), textarea, select, [role=dialog], [role=menu]';
const TAKES_ENTER = 'a, button, summary';
/** Holding one of these moves on; holding any other key must not act on card after card. */
const REPEATS = /^(j|k|J|K|Arrow\w+|Page\w+)$/;

/** By `event.key`, in lower case unless Shift is down. A handler returns false to leave the key to the browser. */
export type Keys = Record<string, (event: KeyboardEvent) => unknown>;

function nameOf({ key, code, shiftKey }: KeyboardEvent): string {
  // Under Caps Lock, or on a layout of another script, a letter's key still works.
  const letter = /^[a-z]$/i.test(key) ? key : /^\p{L}$/u.test(key) && /^Key(.)$/.exec(code)?.[1];
  if (!letter) return key;
  return shiftKey ? letter.toUpperCase() : letter.toLowerCase();
}

/** Shortcuts for as long as the calling component is mounted. Fields, menus and dialogs keep their keys. */
export function useKeys(keys: Keys): void {
  useEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const name = nameOf(event);
    const target = event.target as Element;
    if (target.closest(TAKES_KEYS) || (name === 'Enter' && target.closest(TAKES_ENTER))) return;
    if (event.repeat && !REPEATS.test(name)) return;
    if (keys[name] && keys[name](event) !== false) event.preventDefault();
  });
}
