import { allows, type Grant } from '../grant.ts';

/** The fleets that are in both grants. */
export function sharedFleets(a: Grant, b: Grant): Grant {
  return a === 'all' ? b : a.filter((fleet) => allows(b, fleet));
}
