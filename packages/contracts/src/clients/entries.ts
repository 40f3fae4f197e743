/** What a client needs to reach the server as one agent. */
export interface Connection {
  /** With its base path, and no slash at the end. */
  url: string;
  token: string;
}

export const SERVER_NAME = 'agent-center';

/** TOML and YAML both read a JSON string as the same string. */
const quoted = JSON.stringify;

export const mcpUrl = ({ url }: Connection): string => `${url}/mcp`;
export const bearer = ({ token }: Connection): string => `Bearer ${token}`;

export function remote(connection: Connection): object {
  return { url: mcpUrl(connection), headers: { Authorization: bearer(connection) } };
}

/** For a client that speaks only stdio. */
export function bridge({ url, token }: Connection): object {
  return {
    command: 'agent-center',
    args: ['mcp', 'serve'],
    env: { AGENT_CENTER_URL: url, AGENT_CENTER_TOKEN: token },
  };
}

export function jsonUnder(parents: readonly string[], entry: object): string {
  const nested = [...parents, SERVER_NAME].reduceRight((inner, key) => ({ [key]: inner }), entry);
  return JSON.stringify(nested, null, 2);
}

export function tomlEntry(connection: Connection): string {
  return [
    `[mcp_servers.${SERVER_NAME}]`,
    `url = ${quoted(mcpUrl(connection))}`,
    `http_headers = { Authorization = ${quoted(bearer(connection))} }`,
  ].join('\n');
}

export function yamlEntry(connection: Connection): string {
  return [
    'mcp_servers:',
    `  ${SERVER_NAME}:`,
    `    url: ${quoted(mcpUrl(connection))}`,
    '    headers:',
    `      Authorization: ${quoted(bearer(connection))}`,
  ].join('\n');
}

export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
