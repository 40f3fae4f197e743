import { isRecord } from '@agent-center/contracts';

export type Claims = Record<string, unknown> & { sub: string };

/** Claims that hold an address or a domain, in which case makes no difference. */
const CASELESS_CLAIMS = new Set(['email', 'hd']);

/** Only ASCII is folded, since some other letters fold into it and could pass for another address. */
const foldCase = (text: string): string => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());

/** The claims that `OIDC_GROUPS_CLAIM` names. */
export function claimNamesIn(setting: string): string[] {
  return setting.split(',').map((name) => name.trim());
}

/** Some providers send this flag as text, and some do not send it at all. */
export function isEmailUnverified({ email_verified }: Claims): boolean {
  return String(email_verified) === 'false';
}

/**
 * Reads the groups from the claim `name`. A name with dots is first tried whole, because it may be a URL, and
 * then as a path into an object, such as "realm_access.roles".
 */
export function groupsIn(claims: Claims, name: string): string[] | undefined {
  const found =
    claims[name] ??
    name.split('.').reduce<unknown>((at, key) => (isRecord(at) ? at[key] : undefined), claims);
  return found === undefined ? undefined : [found].flat().filter((group) => typeof group === 'string');
}

export function isMember(claims: Claims, name: string, group: string): boolean {
  // Anyone can type another person's address into an account.
  if (name === 'email' && isEmailUnverified(claims)) return false;
  const groups = groupsIn(claims, name) ?? [];
  return CASELESS_CLAIMS.has(name) ? groups.map(foldCase).includes(foldCase(group)) : groups.includes(group);
}

/** True if the provider left the claim out and said so, as Entra ID does for someone in over 200 groups. */
export function isWithheld(claims: Claims, name: string): boolean {
  if (groupsIn(claims, name)) return false;
  const isElsewhere = isRecord(claims._claim_names) && Object.hasOwn(claims._claim_names, name);
  return isElsewhere || (name === 'groups' && String(claims.hasgroups) === 'true');
}
