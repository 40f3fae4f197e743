import fullGuideText from './full-guide.md?raw';
import guideText from './guide.md?raw';
import skillTemplate from './skill.md?raw';

/** Claude Code cuts a server's instructions, and each tool's description, at this length. */
export const MAX_MCP_TEXT_CHARS = 2048;

/** The rules of posting. They are also the MCP instructions, and so must stay within that length. */
export const guide: string = guideText;

/** The rules with their reasons, examples and limits. Over MCP, the tools' descriptions hold those. */
export const fullGuide: string = fullGuideText;

/** The skill, with links to the server at `url`. */
export function skillFor(url: string): string {
  return skillTemplate.replaceAll('{{url}}', () => url);
}
