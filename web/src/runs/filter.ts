import type { Input } from '@agent-center/client';
import type { LocationQuery } from 'vue-router';

export type RunQuery = NonNullable<Input<'GET /api/v1/runs'>['query']>;

/** The URL's parameters have the names of the API's. `state` can also be `all`. */
export type RunFilter = Partial<Record<'state' | 'agent' | 'fleet' | 'q' | 'since' | 'until', string>>;

export const EVERY_STATE = 'all';
/** How long a run that has ended stays among the current ones. */
const ENDED_STAYS = '1h';

export function filterOf(url: LocationQuery): RunFilter {
  const typed = (name: keyof RunFilter): string | undefined => [url[name]].flat()[0]?.trim() || undefined;
  const [since, until] = [typed('since'), typed('until')];
  const states = [url.state]
    .flat()
    .join()
    .toLowerCase()
    .split(/[\s,]+/)
    .filter((state) => state && state !== 'current');
  return {
    state: states.join() || (since || until ? EVERY_STATE : undefined),
    agent: typed('agent'),
    fleet: typed('fleet')?.normalize().toLowerCase(),
    q: typed('q'),
    since,
    until,
  };
}

/** The lists that are shown, one after the other. With no state, those are the current runs and the just ended. */
export function queriesOf({ state, ...rest }: RunFilter): RunQuery[] {
  if (state === 'waiting') return [{ ...rest, state, order: 'waiting' }];
  if (state) return [{ ...rest, state: state === EVERY_STATE ? undefined : state, order: 'recent' }];
  return [
    { ...rest, current: true, order: 'waiting' },
    { ...rest, current: false, since: ENDED_STAYS, order: 'recent' },
  ];
}
