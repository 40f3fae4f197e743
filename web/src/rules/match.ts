import type { Match, Priority, Rule } from '@agent-center/contracts';
import { period } from '../format/time.ts';

/** A match as a form holds it: a blank field matches anything. */
export type MatchForm = Record<keyof Match, string>;

const BLANK: MatchForm = {
  fleet: '',
  agent: '',
  type: '',
  category: '',
  priority: '',
  source_app: '',
  tag: '',
};

export const MATCH_FIELDS = ['fleet', 'agent', 'type', 'source_app', 'tag'];

export const toMatchForm = (match: Match = {}): MatchForm => ({ ...BLANK, ...match });

export const matchOf = (form: MatchForm): Match =>
  Object.fromEntries(Object.entries(form).filter(([, value]) => value.trim()));

export const PRIORITY_NAMES: Record<Priority, string> = {
  urgent: 'Urgent',
  high: 'High',
  normal: 'Normal',
  low: 'Low',
  min: 'Min',
};

export const MIN_PRIORITY_NAMES: Record<Priority, string> = {
  urgent: 'Urgent only',
  high: 'High and above',
  normal: 'Normal and above',
  low: 'Low and above',
  min: 'Any priority',
};

export function describeMatch({ fleet, agent, type, category, priority, source_app, tag }: Match): string {
  const words = [
    category ? { attention: 'Asks', activity: 'Activity' }[category] : 'Cards',
    type && `of type ${type}`,
    priority && `at ${priority} priority`,
    agent && `from ${agent}`,
    source_app && `via ${source_app}`,
    tag && `tagged ${tag}`,
    `in ${fleet ?? 'any fleet'}`,
  ];
  return words.filter(Boolean).join(' ');
}

export function describeEffect({
  action,
  priority,
  snooze_for,
}: Pick<Rule, 'action' | 'priority' | 'snooze_for'>): string {
  const snoozed = snooze_for ? `snoozed for ${period(snooze_for)}` : 'snoozed';
  return { mute: 'muted', snooze: snoozed, archive: 'archived', set_priority: `set to ${priority}` }[action];
}
