import { statSync } from 'node:fs';
import { type Client, ProblemError, UnreachableError } from '@agent-center/client';
import { shellWord } from '@agent-center/contracts/clients';
import { describeRoles } from '@agent-center/contracts/roles';
import { describeProxy, proxyFor } from '@agent-center/runtime/proxy';
import { listTools } from '../mcp/gateway.ts';
import { connect, profilesPath, type Role, type Target, type TargetOptions } from '../profiles/index.ts';
import { proxyAdvice } from '../profiles/proxy.ts';
import { howToSetToken } from '../profiles/target.ts';
import { failed, ok, skipped, type CheckResult, warning } from './result.ts';

export const clientFor = (target: Target, role: Role): Client =>
  connect(target, role, { timeoutMs: 10_000, retryForMs: 0 });

export function checkSettings({ url, source }: Target): CheckResult {
  const path = profilesPath();
  const { mode = 0 } = statSync(path, { throwIfNoEntry: false }) ?? {};
  if (process.platform !== 'win32' && mode & 0o077)
    return warning(`Other users may read the tokens in ${path}.`, `Run \`chmod 600 ${shellWord(path)}\`.`);
  return ok(`The address is ${url}, from ${source}.`);
}

function addressFix(error: unknown, { url, source }: Target): string {
  const where = source === 'the default' ? 'AGENT_CENTER_URL' : source;
  const root = url.replace(/\/(mcp|api(\/v1.*)?)$/, '');
  if (root !== url) return `Give the server's own address in ${where}: ${root}`;
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test((error as Error).message))
    return "Set NODE_EXTRA_CA_CERTS to the file of the authority that signed the server's certificate.";
  const throughProxy = error instanceof UnreachableError && proxyAdvice(error);
  if (throughProxy) return throughProxy;
  if (error instanceof UnreachableError && error.status === undefined)
    return `Start the server with \`agent-center serve\`, or put its address in ${where}.`;
  return `Put the address of the dashboard in ${where}, with its path if it has one.`;
}

export async function checkAddress(target: Target): Promise<CheckResult> {
  const anonymous = clientFor({ url: target.url, source: target.source }, 'viewer');
  try {
    await anonymous.call('GET /api/v1/healthz');
    const proxy = proxyFor(target.url);
    return ok(`Agent Center answers there${proxy ? `, through ${describeProxy(proxy)}` : ''}.`);
  } catch (error) {
    const { message } = error as Error;
    const isNotFound = error instanceof ProblemError && error.status === 404;
    return failed(isNotFound ? `There is no API under ${target.url}.` : message, addressFix(error, target));
  }
}

function refusal(error: unknown, target: Target, role: Role): CheckResult {
  if (!(error instanceof ProblemError) || error.status !== 401) throw error;
  return failed(`The token in ${target[role]?.source} is unknown or revoked.`, howToSetToken(target, role));
}

export async function checkAgentToken(target: Target): Promise<CheckResult> {
  try {
    const { body } = await clientFor(target, 'agent').call('GET /api/v1/ingest/me');
    return ok(`It posts as ${body.name}, in the fleet ${body.fleet}.`);
  } catch (error) {
    if (target.agent || !(error instanceof ProblemError)) return refusal(error, target, 'agent');
    const report = target.viewer ? warning : failed;
    return report('There is none, so nothing can be posted from here.', howToSetToken(target, 'agent'));
  }
}

export async function checkViewerToken(target: Target): Promise<CheckResult> {
  try {
    const caller = await clientFor(target, 'viewer').me();
    if (caller.kind !== 'viewer') return ok('None is needed: the server is open to this machine.');
    // Version 1.0.0 of the server sends no roles.
    const { roles } = caller as Partial<typeof caller>;
    const asRole = roles ? ` It is a ${describeRoles(roles)}.` : '';
    return ok(`It reads ${caller.fleets?.join(', ') ?? 'every fleet'} as ${caller.label}.${asRole}`);
  } catch (error) {
    if (target.viewer || !(error instanceof ProblemError)) return refusal(error, target, 'viewer');
    return skipped('There is none. Only `feed`, `watch` and `menubar` need one.');
  }
}

export async function checkMcp(options: TargetOptions): Promise<CheckResult> {
  try {
    return ok(`It offers ${(await listTools(options)).length} tools.`);
  } catch (error) {
    return failed(
      (error as Error).message,
      'In a cluster, start `agent-center serve --service mcp-gateway` and route /mcp to it.',
    );
  }
}
