export { actAs, connect, withAdvice } from './connect.ts';
export { findProfile, type Profile, profileName, profilesPath, readProfiles, saveProfile } from './file.ts';
export {
  chooseTarget,
  type Credential,
  missingToken,
  type Target,
  type TargetOptions,
  withTargetOptions,
} from './target.ts';
export type { Role } from './tokens.ts';
