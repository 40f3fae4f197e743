import type { OwnerAction } from '@agent-center/contracts/lifecycle';
import { Hand, UserMinus, UserPlus } from '@lucide/vue';
import type { Component } from 'vue';
import type { OwnerOffer } from './ownership.ts';

interface OwnerActionLook {
  verb: string;
  done: string;
  icon: Component;
  /** As `useKeys` names it. */
  key: string;
  /** As `aria-keyshortcuts` and a tooltip name it. */
  shortcut: string;
}

export const OWNER_LOOKS: Record<OwnerAction, OwnerActionLook> = {
  take: { verb: 'Take', done: 'Taken', icon: Hand, key: 't', shortcut: 'T' },
  release: { verb: 'Release', done: 'Released', icon: UserMinus, key: 'r', shortcut: 'R' },
  assign: { verb: 'Assign', done: 'Assigned', icon: UserPlus, key: 'A', shortcut: 'Shift+A' },
};

export const verbOf = ({ action, takesOver }: OwnerOffer): string =>
  action === 'take' && takesOver ? 'Take over' : OWNER_LOOKS[action].verb;
