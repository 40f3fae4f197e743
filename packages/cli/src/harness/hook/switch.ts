import { setting } from '../../address.ts';

export function hooksAreOff(): boolean {
  return /^(off|0|false|no)$/i.test(setting('AGENT_CENTER_HOOKS') ?? '');
}
