import { Command } from 'commander';
import { setting } from '../address.ts';
import { type ManageOptions, serverUrl } from '../manage/connect.ts';

export function mcpCommand(): Command {
  const serve = new Command('serve')
    .description('Speak MCP on standard input and output, for hosts that cannot send a header')
    .option('--url <url>', 'the server (default: AGENT_CENTER_URL, else HOST and PORT)')
    .action(async (options: ManageOptions) => {
      const { bridge } = await import('./bridge.ts');
      await bridge({ url: serverUrl(options), token: setting('AGENT_CENTER_TOKEN') });
    });
  return new Command('mcp').description('Connect MCP hosts').addCommand(serve);
}
