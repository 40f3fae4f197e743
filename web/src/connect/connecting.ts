import type { AgentWithToken } from '@agent-center/contracts';
import { shallowRef } from 'vue';

/** The agent that is being set up. Its token is kept in memory only, and only until that page is left. */
export const connecting = shallowRef<AgentWithToken>();
