import { useQuery, type UseQueryReturnType } from '@tanstack/vue-query';
import { api } from '../../api/client.ts';
import { cardsOf, type Row } from '../list/rows.ts';
import { mayActOn, mayChange } from '../permissions.ts';
import type { Request } from '../triage/requests.ts';

/** Each fleet takes a request. Past this many, everybody is listed, and the server skips the asks that they may not have. */
const MAX_FLEETS = 8;

function fleetsOf(rows: readonly Row[]): string[] {
  return [
    ...new Set([...rows.filter(mayActOn), ...cardsOf(rows)].filter(mayChange).map(({ fleet }) => fleet)),
  ];
}

async function fetchNames(fleet: string | undefined): Promise<string[]> {
  return (await api.call('GET /api/v1/assignees', { query: { fleet } })).body.items.map(({ name }) => name);
}

export interface Candidate {
  name: string;
  /** False if they do not respond in the fleets of some of the asks. */
  suitsAll: boolean;
}

/** The people who can be given at least one of a request's asks, with those who can be given all of them first. */
export function useAssignees({ rows }: Request): UseQueryReturnType<Candidate[], Error> {
  const fleets = fleetsOf(rows).sort();
  const asked = fleets.length > 0 && fleets.length <= MAX_FLEETS ? fleets : [undefined];
  return useQuery({
    queryKey: ['inbox', 'assignees', asked],
    async queryFn() {
      const lists = await Promise.all(asked.map(fetchNames));
      const sets = lists.map((names) => new Set(names));
      return [...new Set(lists.flat())]
        .map((name) => ({ name, suitsAll: sets.every((names) => names.has(name)) }))
        .sort((a, b) => Number(b.suitsAll) - Number(a.suitsAll));
    },
  });
}
