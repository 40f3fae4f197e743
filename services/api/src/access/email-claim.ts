import { z } from 'zod';
import { type Claims, isEmailUnverified } from './group-claims.ts';

const Address = z.email({ pattern: z.regexes.html5Email }).max(254);

/** The address to which a person's pings may be mailed. Some providers verify every address, and send no flag. */
export function verifiedEmailOf(claims: Claims): string | undefined {
  return isEmailUnverified(claims) ? undefined : Address.safeParse(claims.email).data;
}
