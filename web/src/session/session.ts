import type { Caller } from '@agent-center/contracts';
import { hasRole, hasRoleAnywhere, type Role } from '@agent-center/contracts/roles';
import { computed, shallowRef } from 'vue';
import { api, hasStatus } from '../api/client.ts';
import { turnOffPush } from '../pings/devices/subscription.ts';

/** This is null when signed out, and undefined until the server has answered. */
export const caller = shallowRef<Caller | null>();
export const callerError = shallowRef<unknown>();

export const isAdmin = computed(() => caller.value?.kind === 'admin');
const reader = computed(() => (caller.value?.kind === 'agent' ? undefined : caller.value));
export const readsAllFleets = computed(() => reader.value?.fleets === null);
/** The person's name, if they signed on through the identity provider or with a viewer token. */
export const person = computed(() =>
  reader.value?.kind === 'viewer' ? reader.value.label : reader.value?.person,
);
export const canSignOut = computed(() => reader.value?.via === 'session' || Boolean(reader.value?.person));

/** The name under which cards record this person, as in `owner`. */
export const ownName = computed(() => reader.value?.name);

/** Whether the person has `role` in `fleet` or, if none is named, in any fleet. */
export function may(role: Role, fleet?: string): boolean {
  const roles = reader.value?.roles ?? {};
  return fleet === undefined ? hasRoleAnywhere(roles, role) : hasRole(roles, role, fleet);
}

export function signOutOn401(error: unknown): void {
  if (hasStatus(error, 401)) caller.value = null;
}

export async function identify(): Promise<void> {
  try {
    caller.value = (await api.call('GET /api/v1/me')).body;
  } catch (error) {
    callerError.value = error;
    signOutOn401(error);
  }
}

export async function signIn(credential: { password: string } | { token: string }): Promise<void> {
  await api.call('POST /api/v1/session', { body: credential });
  await identify();
  if (!caller.value)
    throw new Error(
      'The browser did not keep the session. Allow cookies for this site, and use the address in PUBLIC_URL.',
    );
}

export async function signOut(): Promise<void> {
  await turnOffPush();
  await api.call('DELETE /api/v1/session');
  caller.value = null;
}
