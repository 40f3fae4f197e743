import { Command, Option } from 'commander';

export const SERVICE_NAMES = ['ingest', 'worker', 'api', 'mcp-gateway'] as const;
export type ServiceName = (typeof SERVICE_NAMES)[number];

export interface ServeOptions {
  host?: string;
  port?: string;
  service?: ServiceName;
}

export function serveCommand(): Command {
  return new Command('serve')
    .description('Run everything in one process, or one service of a cluster')
    .option('--host <host>', 'the address to listen on (default: HOST, else 127.0.0.1)')
    .option('--port <port>', 'the port to listen on (default: PORT, else 8765)')
    .addOption(
      new Option('--service <name>', 'run only this service, on DATABASE_URL and REDIS_URL').choices(
        SERVICE_NAMES,
      ),
    )
    .action(async (options: ServeOptions) => (await import('./serve.ts')).serve(options));
}
