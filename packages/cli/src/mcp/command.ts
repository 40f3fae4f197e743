import { Command } from 'commander';
import { chooseTarget, type TargetOptions, withTargetOptions } from '../profiles/index.ts';

export function mcpCommand(): Command {
  const serve = withTargetOptions(new Command('serve'))
    .description('Speak MCP on standard input and output, for hosts that cannot send a header')
    .action(async (options: TargetOptions) => {
      const { bridge } = await import('./bridge.ts');
      const { url, agent } = chooseTarget(options);
      await bridge({ url, token: agent?.token });
    });
  return new Command('mcp').description('Connect MCP hosts').addCommand(serve);
}
