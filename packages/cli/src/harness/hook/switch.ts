import { setting } from '../../common/environment.ts';

const isOff = (name: string): boolean => /^(off|0|false|no)$/i.test(setting(name) ?? '');

export const hooksAreOff = (): boolean => isOff('AGENT_CENTER_HOOKS');
export const taskWordsAreOff = (): boolean => isOff('AGENT_CENTER_TASK_WORDS');
