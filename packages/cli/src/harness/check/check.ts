import { existsSync, statSync } from 'node:fs';
import { CLIENTS, type Launch } from '@agent-center/contracts/clients';
import { UserError } from '@agent-center/runtime/user-error';
import { setting } from '../../common/environment.ts';
import type { CheckResult } from '../../doctor/result.ts';
import { actAs, chooseTarget } from '../../profiles/index.ts';
import { Config } from '../config/config.ts';
import { readText } from '../config/edits.ts';
import { fieldsOf } from '../harnesses/harness.ts';
import { HARNESSES } from '../harnesses/index.ts';
import { lastErrorFile } from '../hook/pending-post.ts';
import { hooksAreOff } from '../hook/switch.ts';
import { channelList, channelsIn, missingGrants } from '../install/channels.ts';
import { findHooks, serverPath } from '../install/entries.ts';
import { findScope, type Scope } from '../install/scope.ts';
import { checkHookLine, checkProgram, reinstall } from './start.ts';
import { checkVersion } from './version.ts';

const configAt = (path: string): Config => new Config(path, readText(path) ?? '');

function launchIn(scope: Scope): Launch | undefined {
  const { command, args } = fieldsOf(configAt(scope.mcp).get(serverPath(scope)));
  return typeof command === 'string' && Array.isArray(args) ? { command, args: args.map(String) } : undefined;
}

function checkRunHooks(absent: string[], scope: Scope): CheckResult | undefined {
  if (absent.length === 0) return undefined;
  const detail = `installing again would add what its runs need: ${absent.join(', ')}.`;
  return { status: 'warning', detail, fix: reinstall(scope) };
}

/** Throws a `UserError` for a file that cannot be read, or a profile that does not work. */
async function inspect(scope: Scope): Promise<CheckResult | undefined> {
  // A file that does not mention our hooks is not parsed, so that an unrelated error in it is not reported.
  if (!readText(scope.hooks)?.includes(`hook ${scope.harness.id}`)) return undefined;
  const config = configAt(scope.hooks);
  const hooks = findHooks(config, scope);
  if (!hooks[0]) return undefined;

  const launch = launchIn(scope);
  const problems = [
    ...[...new Set(hooks.map(({ command }) => command))].map((line) => checkHookLine(line, scope)),
    launch && checkProgram(launch, scope),
  ].filter((problem) => problem !== undefined);
  const failure = problems.find(({ status }) => status === 'failed');
  if (failure) return failure;

  const profile = /--profile +'?([^\s']+)/.exec(hooks[0].command)?.[1];
  const { body } = await actAs(
    chooseTarget({ profile }),
    'agent',
    (client) => client.call('GET /api/v1/ingest/me'),
    {
      timeoutMs: 5000,
    },
  );

  const absent = Object.entries(scope.harness.hooks).filter(
    ([event]) => !hooks.some((hook) => hook.event === event),
  );
  const missing = [
    ...absent.filter(([, hook]) => !hook.isForRuns).map(([event]) => `the ${event} hook`),
    ...(configAt(scope.mcp).get(serverPath(scope)) ? [] : ['the MCP server']),
    ...(existsSync(scope.skill) ? [] : ['the skill']),
  ];
  if (missing.length > 0)
    return { status: 'warning', detail: `it lacks ${missing.join(', ')}.`, fix: reinstall(scope) };
  if (config.get(['disableAllHooks']) === true || config.get(['hooksConfig', 'enabled']) === false)
    return { status: 'warning', detail: 'all its hooks are off.', fix: `Switch them on in ${scope.hooks}.` };

  const channels = channelList(setting('AGENT_CENTER_CHANNELS') ?? channelsIn(hooks[0].command));
  const { ungranted, fix: grant } = missingGrants(body, channels);
  if (ungranted.length > 0)
    return { status: 'failed', detail: `it is not granted ${ungranted.join(', ')}.`, fix: grant };
  const listensTo = channels.length > 0 ? `, and hears ${channels.join(', ')}` : '';
  const { minimumVersion } = scope.harness;
  // An editor or a desktop app has a copy of its own, whose version cannot be checked from here.
  const needs = minimumVersion ? ` The hooks need version ${minimumVersion.version} or later.` : '';
  return (
    problems[0] ??
    checkRunHooks(
      absent.map(([event]) => event),
      scope,
    ) ??
    checkVersion(scope.harness) ?? { status: 'ok', detail: `it posts as "${body.name}"${listensTo}.${needs}` }
  );
}

async function checkScope(scope: Scope): Promise<CheckResult[]> {
  const check = await inspect(scope).catch((error: unknown): CheckResult => {
    const status = error instanceof UserError ? 'failed' : 'warning';
    return { status, detail: (error as Error).message };
  });
  const place = `${CLIENTS[scope.harness.id].name}, for ${scope.isProject ? 'this project' : 'you'}`;
  return check ? [{ ...check, detail: `${place}: ${check.detail}` }] : [];
}

function checkDelivery(): CheckResult[] {
  if (hooksAreOff())
    return [{ status: 'warning', detail: 'AGENT_CENTER_HOOKS switches the hooks off.', fix: 'Unset it.' }];
  const problem = readText(lastErrorFile());
  if (problem === undefined) return [];
  const at = statSync(lastErrorFile()).mtime.toISOString();
  return [{ status: 'warning', detail: `A hook's last call to the server, at ${at}, failed.`, fix: problem }];
}

/** Checks for `doctor` each harness that has the hooks installed, for the user or in this folder. */
export async function checkHooks(): Promise<CheckResult[]> {
  const scopes = Object.values(HARNESSES).flatMap((harness) =>
    [false, true].flatMap((isProject) => findScope(harness, isProject) ?? []),
  );
  const checks = (await Promise.all(scopes.map(checkScope))).flat();
  if (checks.length > 0) return [...checks, ...checkDelivery()];
  return [
    { status: 'skipped', detail: 'No harness has the hooks.', fix: 'Add them with `agent-center install`.' },
  ];
}
