import { Client, type ClientOptions, ProblemError, UnreachableError } from '@agent-center/client';
import { localAgentToken } from '@agent-center/client/internal';
import { UserError } from '@agent-center/runtime/user-error';
import { fetchFor, proxyAdvice } from './proxy.ts';
import { howToSetToken, missingToken, type Target } from './target.ts';
import type { Role } from './tokens.ts';

export type ConnectOptions = Omit<ClientOptions, 'url' | 'token' | 'fetch'>;

/** Every client command gets its client here. On an open embedded server, neither role needs a token. */
export function connect({ url, ...tokens }: Target, role: Role, options: ConnectOptions = {}): Client {
  const anonymous = { ...options, url, fetch: fetchFor(url) };
  const fallback = role === 'agent' ? localAgentToken(anonymous) : undefined;
  return new Client({ ...anonymous, token: tokens[role]?.token ?? fallback });
}

/** Adds advice to an error that the address or the token caused. Any other error is returned unchanged. */
export function withAdvice(error: unknown, target: Target, role: Role): unknown {
  if (error instanceof UnreachableError) {
    const change =
      target.source === 'the default' ? 'set AGENT_CENTER_URL' : `check the address in ${target.source}`;
    const advice = proxyAdvice(error) ?? `Start it with \`agent-center serve\`, or ${change}.`;
    return new UserError(`${error.message} ${advice}`);
  }
  if (!(error instanceof ProblemError) || error.status !== 401) return error;
  const credential = target[role];
  if (!credential) return missingToken(target, role);
  return new UserError(
    `The ${role} token in ${credential.source} is unknown to ${target.url}, or revoked. ${howToSetToken(target, role)}`,
  );
}

/** Runs `use` with a client for that role. A failure of the address or the token names its fix. */
export async function actAs<Result>(
  target: Target,
  role: Role,
  use: (client: Client) => Promise<Result>,
  options?: ConnectOptions,
): Promise<Result> {
  try {
    return await use(connect(target, role, options));
  } catch (error) {
    throw withAdvice(error, target, role);
  }
}
