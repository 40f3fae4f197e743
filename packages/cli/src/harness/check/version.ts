import { spawnSync } from 'node:child_process';
import { type CheckResult, warning } from '../../doctor/result.ts';
import type { Harness } from '../harnesses/harness.ts';

const TIMEOUT_MS = 10_000;

/** Asks the harness on PATH for its version. One that is not there, or does not say, passes. */
export function checkVersion({ minimumVersion }: Harness): CheckResult | undefined {
  if (!minimumVersion) return undefined;
  const { program, version, because } = minimumVersion;
  const { stdout } = spawnSync(program, ['--version'], { encoding: 'utf8', timeout: TIMEOUT_MS });
  const found = /\d+\.\d+\.\d+/.exec(stdout ?? '')?.[0];
  if (!found || found.localeCompare(version, 'en', { numeric: true }) >= 0) return undefined;
  return warning(`it is version ${found}, and the hooks need ${version} or later. ${because}`, 'Update it.');
}
