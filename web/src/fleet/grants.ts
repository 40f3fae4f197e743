import type { GrantedAgent } from '@agent-center/contracts';
import { api } from '../api/client.ts';

export type GrantsOf = Pick<GrantedAgent, 'name' | 'slug' | 'grants'>;

/** An agent's name works as its slug. */
export async function loadGrants(slug: string, name = slug): Promise<GrantsOf> {
  return {
    slug,
    name,
    grants: (await api.call('GET /api/v1/agents/:slug/grants', { params: { slug } })).body,
  };
}
