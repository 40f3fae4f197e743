import { hash, randomBytes } from 'node:crypto';

export function newToken(prefix: string): string {
  return prefix + randomBytes(32).toString('base64url');
}

/** A token is 256 random bits, so a fast hash is enough to keep it out of the database. */
export function hashToken(token: string): string {
  return hash('sha256', token);
}
