import { type Filter, type State, statesIn } from '@agent-center/contracts';
import { invalid } from '@agent-center/runtime';
import { checkPeriod } from '../period.ts';

/** Refuses a filter that contradicts itself. `states` are those that it lists, and `path` leads to its fields. */
export function checkFilter(filter: Filter, states: readonly State[] = statesIn(filter), path = ''): void {
  checkPeriod(filter, path);
  if (filter.state && (filter.archived ?? filter.snoozed) !== undefined)
    throw invalid([{ loc: `${path}state`, msg: 'Send either state, or archived and snoozed.' }]);
  if (filter.time === 'archived_at' && !states.includes('archived'))
    throw invalid([
      {
        loc: `${path}time`,
        msg: 'Only archived cards have archived_at, and none are listed here. Ask for archived cards too, or choose another time.',
      },
    ]);
}
