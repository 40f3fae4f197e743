import { Client, ProblemError } from '@agent-center/client';
import { UserError } from '@agent-center/runtime/user-error';
import { Command } from 'commander';
import { setting } from '../common/environment.ts';
import {
  actAs,
  chooseTarget,
  type Target,
  type TargetOptions,
  withTargetOptions,
} from '../profiles/index.ts';
import { fetchFor } from '../profiles/proxy.ts';
import { namedProfile, targetOfEnvironment } from '../profiles/target.ts';

export interface ManageOptions extends TargetOptions {
  json?: boolean;
}

/** A command that calls the server. */
export function manageCommand(name: string, description: string): Command {
  return withTargetOptions(new Command(name).description(description)).option('--json', 'print JSON');
}

function passwordRequired({ url, profile }: Target): UserError {
  return new UserError(
    `The server at ${url} wants its password. Set ADMIN_PASSWORD, and run this again${profile ? ` with --profile ${profile}` : ''}.`,
  );
}

async function signedIn<Result>(
  anonymous: Client,
  password: string,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const { headers } = await anonymous.call('POST /api/v1/session', { body: { password } }).catch((error) => {
    throw error instanceof ProblemError ? new UserError(error.message) : error;
  });
  const cookies = headers.getSetCookie().map((line) => line.split(';')[0]);
  const { url } = anonymous;
  const client = new Client({ url, fetch: fetchFor(url), headers: { cookie: cookies.join('; ') } });
  try {
    return await use(client);
  } finally {
    // A failure is ignored, because the session expires by itself and a new token must still be printed.
    await client.call('DELETE /api/v1/session').catch(() => undefined);
  }
}

/**
 * Signs in for this one command if ADMIN_PASSWORD is set. Otherwise it uses the viewer token, which is enough for
 * some commands.
 */
export async function asOperator<Result>(
  options: ManageOptions,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const password = setting('ADMIN_PASSWORD');
  if (password) {
    // The password comes from the environment, so it is sent to a profile's server only if that profile was
    // named.
    const target = namedProfile(options) ? chooseTarget(options) : targetOfEnvironment(options);
    return actAs({ ...target, viewer: undefined }, 'viewer', (client) => signedIn(client, password, use));
  }

  const target = chooseTarget(options);
  return actAs(target, 'viewer', (client) =>
    use(client).catch((error: unknown) => {
      if (!(error instanceof ProblemError)) throw error;
      if (error.status === 401 && !target.viewer) throw passwordRequired(target);
      throw error;
    }),
  );
}
