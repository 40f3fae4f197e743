import { Client, ProblemError } from '@agent-center/client';
import { UserError } from '@agent-center/runtime/user-error';
import { Command } from 'commander';
import { localUrl, setting } from '../address.ts';

export interface ManageOptions {
  url?: string;
  json?: boolean;
}

/** A command that calls the server. */
export function manageCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .option('--url <url>', 'the server (default: AGENT_CENTER_URL, else HOST and PORT)')
    .option('--json', 'print JSON');
}

export function serverUrl({ url }: ManageOptions): string {
  const given =
    url ?? setting('AGENT_CENTER_URL') ?? localUrl(setting('HOST') ?? '127.0.0.1', setting('PORT') ?? 8765);
  if (/^https?:\/\//i.test(given) && URL.canParse(given)) return given;
  throw new UserError(
    `"${given}" is not a server's address. Give --url or AGENT_CENTER_URL one like http://127.0.0.1:8765.`,
  );
}

/** Signs in for the one command if there is a password. Without one, a viewer token does for what a viewer may do. */
export async function asOperator<Result>(
  options: ManageOptions,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const url = serverUrl(options);
  const password = setting('ADMIN_PASSWORD');
  if (!password) {
    const given = setting('AGENT_CENTER_TOKEN');
    const token = given?.startsWith('anv_') ? given : undefined;
    return use(new Client({ url, token })).catch((error: unknown) => {
      if (!(error instanceof ProblemError) || error.status !== 401) throw error;
      throw new UserError(
        token
          ? `The server at ${url} does not know the token in AGENT_CENTER_TOKEN. Replace it, or unset it.`
          : `The server at ${url} wants its password. Set ADMIN_PASSWORD, and run this again.`,
      );
    });
  }

  const { headers } = await new Client({ url }).call('POST /api/v1/session', { body: { password } });
  const client = new Client({
    url,
    headers: {
      cookie: headers
        .getSetCookie()
        .map((line) => line.split(';')[0])
        .join('; '),
    },
  });
  try {
    return await use(client);
  } finally {
    // The session lapses by itself if this fails, and a new token must still be printed.
    await client.call('DELETE /api/v1/session').catch(() => undefined);
  }
}
