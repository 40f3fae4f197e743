/**
 * Each sort of failure, with what its row says and what kind of thing it happens to. Blockers are stored under
 * these names, so a name never changes.
 */
export const SORTS = {
  credential: { says: 'credentials refused', of: 'service' },
  'no-credential': { says: 'credentials missing', of: 'service' },
  permission: { says: 'no permission', of: 'resource' },
  'rate-limit': { says: 'rate limit reached', of: 'service' },
  quota: { says: 'quota used up', of: 'service' },
  license: { says: 'license unavailable', of: 'service' },
  unreachable: { says: 'unreachable', of: 'service' },
  connections: { says: 'too many connections', of: 'service' },
  dns: { says: 'name does not resolve', of: 'service' },
  certificate: { says: 'certificate refused', of: 'service' },
  lock: { says: 'locked', of: 'resource' },
  disk: { says: 'disk full', of: 'machine' },
  memory: { says: 'out of memory', of: 'machine' },
} as const;

export type FailureSort = keyof typeof SORTS;
