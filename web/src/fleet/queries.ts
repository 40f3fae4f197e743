import { queryClient } from '../api/queries.ts';

export const REFRESH_MS = 10_000;

export const refreshFleet = (): Promise<void> => queryClient.invalidateQueries({ queryKey: ['fleet'] });
