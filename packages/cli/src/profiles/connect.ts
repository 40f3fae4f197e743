import { Client, type ClientOptions, ProblemError, UnreachableError } from '@agent-center/client';
import { UserError } from '@agent-center/runtime/user-error';
import { howToSetToken, missingToken, type Target } from './target.ts';
import type { Role } from './tokens.ts';

export type Tuning = Omit<ClientOptions, 'url' | 'token'>;

/** Every client command gets its client here. A viewer may go without a token, which an open server allows. */
export function connect(target: Target, role: Role, tuning: Tuning = {}): Promise<Client> {
  const token = target[role]?.token;
  if (!token && role === 'agent') return Promise.reject(missingToken(target, role));
  return Promise.resolve(new Client({ ...tuning, url: target.url, token }));
}

/** Adds the fix to a failure that the address or the token caused. Any other comes back as it is. */
export function withAdvice(error: unknown, target: Target, role: Role): unknown {
  if (error instanceof UnreachableError) {
    const change =
      target.source === 'the default' ? 'set AGENT_CENTER_URL' : `check the address in ${target.source}`;
    return new UserError(`${error.message} Start it with \`agent-center serve\`, or ${change}.`);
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
  tuning?: Tuning,
): Promise<Result> {
  try {
    return await use(await connect(target, role, tuning));
  } catch (error) {
    throw withAdvice(error, target, role);
  }
}
