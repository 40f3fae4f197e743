import guideText from './guide.md?raw';
import instructionsText from './instructions.md?raw';
import skillTemplate from './skill.md?raw';

export const guide: string = guideText;

/** Claude Code cuts a server's instructions, and each tool's description, at this length. */
export const MAX_MCP_TEXT_CHARS = 2048;

/** The guide's rules, short enough for an MCP host to keep. The tools' descriptions hold the rest. */
export const mcpInstructions: string = instructionsText;

/** The skill, with links to the server at `url`. */
export function skillFor(url: string): string {
  return skillTemplate.replaceAll('{{url}}', () => url);
}
