import {
  bearer,
  bridge,
  type Connection,
  jsonUnder,
  mcpUrl,
  remote,
  SERVER_NAME,
  shellWord,
  tomlEntry,
  yamlEntry,
} from './entries.ts';

export interface McpClient {
  name: string;
  /** The user's own configuration, so that the token stays out of every repository. */
  file: string;
  /** What to merge into that file. */
  config: (connection: Connection) => string;
  /** Does the same as editing the file. */
  command?: (connection: Connection) => string;
  /** Holds a folder for each skill. Without one, the client takes skills as uploads. */
  skillFolder?: string;
  note?: string;
}

const SHARED_SKILLS = '~/.agents/skills';

/** `fields` are those without which the client would take the server for another kind. */
function remoteJson(parents: string[], fields: object = {}): McpClient['config'] {
  return (connection) => jsonUnder(parents, { ...fields, ...remote(connection) });
}

const TABLE = {
  'claude-code': {
    name: 'Claude Code',
    file: '~/.claude.json',
    config: remoteJson(['mcpServers'], { type: 'http' }),
    command: (connection) =>
      `claude mcp add --scope user --transport http ${SERVER_NAME} ${shellWord(mcpUrl(connection))} --header ${shellWord(`Authorization: ${bearer(connection)}`)}`,
    skillFolder: '~/.claude/skills',
  },
  claude: {
    name: 'Claude Desktop',
    file: '~/Library/Application Support/Claude/claude_desktop_config.json',
    config: (connection) => jsonUnder(['mcpServers'], bridge(connection)),
    note: String.raw`On Windows the file is in %APPDATA%\Claude. It starts the agent-center command, which must be installed on that computer.`,
  },
  codex: { name: 'Codex', file: '~/.codex/config.toml', config: tomlEntry, skillFolder: SHARED_SKILLS },
  cursor: {
    name: 'Cursor',
    file: '~/.cursor/mcp.json',
    config: remoteJson(['mcpServers']),
    skillFolder: SHARED_SKILLS,
  },
  gemini: {
    name: 'Gemini CLI',
    file: '~/.gemini/settings.json',
    config: remoteJson(['mcpServers'], { type: 'http' }),
    skillFolder: SHARED_SKILLS,
  },
  vscode: {
    name: 'VS Code',
    file: 'mcp.json',
    config: remoteJson(['servers'], { type: 'http' }),
    skillFolder: '~/.copilot/skills',
    note: 'The file is in your profile. "MCP: Open User Configuration" in the command palette opens it.',
  },
  opencode: {
    name: 'OpenCode',
    file: '~/.config/opencode/opencode.json',
    config: remoteJson(['mcp'], { type: 'remote', oauth: false }),
    skillFolder: SHARED_SKILLS,
  },
  openclaw: {
    name: 'OpenClaw',
    file: '~/.openclaw/openclaw.json',
    config: remoteJson(['mcp', 'servers'], { transport: 'streamable-http' }),
    skillFolder: SHARED_SKILLS,
  },
  hermes: {
    name: 'Hermes',
    file: '~/.hermes/config.yaml',
    config: yamlEntry,
    skillFolder: '~/.hermes/skills',
  },
} satisfies Record<string, McpClient>;

export type ClientId = keyof typeof TABLE;

export const CLIENTS: Record<ClientId, McpClient> = TABLE;
