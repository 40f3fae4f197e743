import type { Caller } from '@agent-center/contracts';
import { computed, shallowRef } from 'vue';
import { api, hasStatus } from '../api/client.ts';

/** null when signed out; undefined until the server has said. */
export const caller = shallowRef<Caller | null>();
export const callerError = shallowRef<unknown>();

export const isAdmin = computed(() => caller.value?.kind === 'admin');
export const canSignOut = computed(() => caller.value?.kind === 'admin' && caller.value.via === 'session');

export function noticeSignOut(error: unknown): void {
  if (hasStatus(error, 401)) caller.value = null;
}

export async function identify(): Promise<void> {
  try {
    caller.value = (await api.call('GET /api/v1/me')).body;
  } catch (error) {
    callerError.value = error;
    noticeSignOut(error);
  }
}

export async function signIn(password: string): Promise<void> {
  await api.call('POST /api/v1/session', { body: { password } });
  await identify();
  if (!caller.value)
    throw new Error(
      'The browser did not keep the session. Allow cookies for this site, and use the address in PUBLIC_URL.',
    );
}

export async function signOut(): Promise<void> {
  await api.call('DELETE /api/v1/session');
  caller.value = null;
}
