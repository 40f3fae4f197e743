import type { Implement, Runtime, Wakeups } from '@agent-center/runtime';
import type { Database } from '@agent-center/store';
import type { Guards } from './access/guards.ts';

/** What each feature of the API is built from. */
export interface ApiContext extends Runtime {
  db: Database;
  wakeups: Wakeups;
  on: Implement<Guards>;
}
