/** A function is called for each request, so it can read a token that is replaced from time to time. */
export type Token = string | (() => string | Promise<string>);

export interface ClientOptions {
  /** The server's address, with any base path. Without it, the address and the token come from the environment. */
  url?: string;
  token?: Token;
  /** Sent with every request. */
  headers?: Record<string, string>;
  /** The time limit of each attempt. It is 30 seconds unless set. */
  timeoutMs?: number;
  /** No attempt starts later than this after the first. 90 seconds unless set; 0 makes one attempt. */
  retryForMs?: number;
  /** Replaces the global `fetch`, for example to add a proxy or a certificate authority. */
  fetch?: (url: string, request: RequestInit) => Promise<Response>;
}

/** The part of Node's `process` that is used here. A browser has no `process`. */
interface NodeProcess {
  env: Record<string, string | undefined>;
  getBuiltinModule(name: 'fs/promises'): { readFile(path: string, encoding: 'utf8'): Promise<string> };
}

const { process } = globalThis as unknown as { process?: NodeProcess };
const variable = (name: string): string | undefined => process?.env[name]?.trim() || undefined;

/** The run that `wrap` started, if this process is its job. It is on the environment's server. */
export const surroundingRunId = ({ url }: ClientOptions): string | undefined =>
  url === undefined ? variable('AGENT_CENTER_RUN_ID') : undefined;

/** An address that the caller gave never gets the environment's token, which may be another server's. */
export function addressAndToken({ url, token }: ClientOptions): { url: string; token?: Token } {
  if (url !== undefined) return { url, token };
  const file = variable('AGENT_CENTER_TOKEN_FILE');
  const inFile = process && file && (() => process.getBuiltinModule('fs/promises').readFile(file, 'utf8'));
  return {
    url: variable('AGENT_CENTER_URL') ?? 'http://127.0.0.1:8765',
    token: token ?? (inFile || variable('AGENT_CENTER_TOKEN')),
  };
}
