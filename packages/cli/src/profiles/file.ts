import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isHarnessId } from '@agent-center/contracts/clients';
import { UserError } from '@agent-center/runtime/user-error';
import { homeFolder } from '../common/environment.ts';
import { isObject, writePrivately } from '../common/json.ts';

/** A server's address and this user's tokens for it. */
export interface Profile {
  url: string;
  agent_token?: string;
  viewer_token?: string;
  /** Holds a token of either kind, and is read again for each request. */
  token_file?: string;
}

export interface Profiles {
  default?: string;
  profiles: Record<string, Profile>;
}

export const profilesPath = (): string => join(homeFolder(), 'profiles.json');

export function profileName(typed: string): string {
  const name = typed.trim().normalize().toLowerCase();
  if (/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,99}$/u.test(name)) return name;
  throw new UserError(`"${typed}" cannot name a profile. Use up to 100 letters, digits and . _ -`);
}

// The file is checked without a schema library, which would take longer to load than the rest of a command's
// start.
function isProfiles(value: unknown): value is Profiles {
  const isText = (field: unknown): boolean => field === undefined || typeof field === 'string';
  const isProfile = (profile: unknown): boolean =>
    isObject(profile) &&
    typeof profile.url === 'string' &&
    [profile.agent_token, profile.viewer_token, profile.token_file].every(isText);
  return (
    isObject(value) &&
    isText(value.default) &&
    isObject(value.profiles) &&
    Object.values(value.profiles).every(isProfile)
  );
}

export function readProfiles(): Profiles {
  const path = profilesPath();
  let cause = 'each profile needs a "url", and its tokens are strings';
  try {
    const stored: unknown = JSON.parse(readFileSync(path, 'utf8').trim());
    if (isProfiles(stored)) return stored;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return { profiles: {} };
    // The parser's own message would quote the file, tokens and all.
    cause = code ?? 'it is not JSON';
  }
  throw new UserError(`${path} cannot be read: ${cause}. Mend it, or delete it and add the profiles again.`);
}

export function writeProfiles(profiles: Profiles): void {
  const path = profilesPath();
  try {
    writePrivately(path, profiles);
  } catch (error) {
    throw new UserError(
      `${path} cannot be written (${(error as NodeJS.ErrnoException).code}). Set AGENT_CENTER_HOME to a folder of your own.`,
    );
  }
}

export function findProfile({ profiles }: Profiles, name: string): Profile | undefined {
  return Object.hasOwn(profiles, name) ? profiles[name] : undefined;
}

export function requireProfile(stored: Profiles, name: string): Profile {
  const profile = findProfile(stored, name);
  if (profile) return profile;
  const names = Object.keys(stored.profiles).join(', ');
  throw new UserError(
    `There is no profile "${name}". ${names && `There are: ${names}. `}Add it with \`agent-center profile add ${name} --url URL\`.`,
  );
}

/**
 * Adds a profile or changes one. A new address drops the old tokens, which were another server's.
 * The first profile becomes the default, not counting those of harnesses that were kept from it.
 */
export function saveProfile(name: string, fields: Profile, { mayBeDefault = true } = {}): Profile {
  const stored = readProfiles();
  const before = findProfile(stored, name);
  const profile = before?.url === fields.url ? { ...before, ...fields } : fields;
  // An older token file would otherwise take precedence over the token that was just given.
  if (fields.agent_token && !fields.token_file) delete profile.token_file;
  const isFirst = !stored.default && Object.keys(stored.profiles).every(isHarnessId);
  writeProfiles({
    ...stored,
    default: isFirst && mayBeDefault ? name : stored.default,
    profiles: { ...stored.profiles, [name]: profile },
  });
  return profile;
}
