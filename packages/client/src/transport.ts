import type { ProblemDocument } from '@agent-center/contracts';
import { ProblemError, UnreachableError } from './errors.ts';
import type { CallOptions, InputArguments, Operation, Output } from './operations.ts';
import { addressAndToken, type ClientOptions, type Token } from './options.ts';
import { tokenIn, unquoted } from './pasted.ts';
import { isFailure, retrying } from './retry.ts';
import { Watchdog } from './timing.ts';

/** A list is sent with commas between. */
type Values = Record<string, string | number | boolean | readonly string[] | undefined>;

interface AnyInput extends CallOptions {
  params?: Record<string, string>;
  query?: Values;
  body?: unknown;
}

function definedEntries(values: Values): [string, string][] {
  return Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
}

/** Calls any route, typed from its declaration. Works in Node and in a browser. */
export class Transport {
  readonly url: string;
  readonly timeoutMs: number;
  readonly retryForMs: number;
  // These are `#` fields, so that logging a client shows no token.
  readonly #token: Token | undefined;
  readonly #options: ClientOptions;

  constructor(options: ClientOptions = {}) {
    const { url, token } = addressAndToken(options);
    this.url = unquoted(url).replace(/\/+$/, '');
    if (!/^https?:\/\/./i.test(this.url))
      throw new TypeError(`"${url}" is not a server's address, such as http://127.0.0.1:8765.`);
    this.timeoutMs = options.timeoutMs ?? 30_000;
    this.retryForMs = options.retryForMs ?? 90_000;
    this.#token = token;
    this.#options = options;
  }

  /**
   * One attempt, which throws a `ProblemError` or an `UnreachableError`.
   * A signal takes the place of the time limit.
   */
  call<Op extends Operation>(operation: Op, ...[input]: InputArguments<Op>): Promise<Output<Op>> {
    const limitMs = (input as AnyInput | undefined)?.signal ? undefined : this.timeoutMs;
    return this.#attempt(operation, input ?? {}, limitMs) as Promise<Output<Op>>;
  }

  /** Like `call`, but it retries transient failures. Use it only for requests that are safe to send twice. */
  callWithRetries<Op extends Operation>(operation: Op, ...input: InputArguments<Op>): Promise<Output<Op>> {
    const attempt = (): Promise<Output<Op>> => this.callOnce(operation, ...input);
    return retrying(attempt, this.retryForMs, (input[0] as AnyInput | undefined)?.signal);
  }

  /** @internal One attempt, within both its signal and the time limit. */
  callOnce<Op extends Operation>(operation: Op, ...[input]: InputArguments<Op>): Promise<Output<Op>> {
    return this.#attempt(operation, input ?? {}, this.timeoutMs) as Promise<Output<Op>>;
  }

  /** @internal One attempt with no time limit, for a reply that `read` must take as it comes. */
  async send<Value>(
    operation: Operation,
    { params = {}, query = {}, body, headers, signal }: AnyInput,
    read: (response: Response) => Promise<Value>,
  ): Promise<Value> {
    const [method, template] = operation.split(' ') as [string, string];
    const path = template.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name] ?? ''));
    const search = new URLSearchParams(definedEntries(query)).toString();
    const request: RequestInit = {
      method,
      signal,
      // Following a 301 would turn a post into a GET, whose 200 would pass for success.
      redirect: 'manual',
      body: body === undefined ? undefined : JSON.stringify(body),
      headers: definedEntries({
        authorization: await this.#authorization(),
        'content-type': body === undefined ? undefined : 'application/json',
        ...this.#options.headers,
        ...headers,
      }),
    };
    const send = this.#options.fetch ?? fetch;
    try {
      return await read(await send(`${this.url}${path}${search && `?${search}`}`, request));
    } catch (error) {
      throw this.failureOf(signal?.aborted ? signal.reason : error);
    }
  }

  /** @internal Throws unless Agent Center answered, and did not refuse. */
  async bodyOf(response: Response): Promise<unknown> {
    const { status, headers, ok } = response;
    const type = headers.get('content-type') ?? '';
    const text = await response.text();
    if (type.startsWith('application/problem+json'))
      throw new ProblemError(JSON.parse(text) as ProblemDocument, headers);
    if (ok && type.startsWith('application/json')) return JSON.parse(text);
    if (ok && type.startsWith('text/markdown')) return text;
    if (!text && [202, 204, 304].includes(status)) return undefined;
    const location = headers.get('location');
    const reason = location ? `it redirects to ${location}` : `something else answered ${status}`;
    throw new UnreachableError(this.url, reason, { response });
  }

  /** @internal */
  failureOf(error: unknown): ProblemError | UnreachableError {
    if (isFailure(error)) return error;
    const { cause, code, message } = error as Error & { code?: unknown; cause?: Error & { code?: string } };
    const reason = cause?.code ?? cause?.message ?? (typeof code === 'string' ? code : message);
    return new UnreachableError(this.url, reason, { cause: error });
  }

  async #attempt(operation: Operation, input: AnyInput, limitMs: number | undefined): Promise<unknown> {
    const watchdog = new Watchdog(input.signal);
    const read = async (response: Response): Promise<unknown> => ({
      status: response.status,
      headers: response.headers,
      body: await this.bodyOf(response),
    });
    try {
      return await watchdog.within(limitMs, () =>
        this.send(operation, { ...input, signal: watchdog.signal }, read),
      );
    } catch (error) {
      input.signal?.throwIfAborted();
      throw error;
    } finally {
      watchdog.release();
    }
  }

  async #authorization(): Promise<string | undefined> {
    const token = tokenIn((typeof this.#token === 'function' ? await this.#token() : this.#token) ?? '');
    // These are checked here because fetch's own errors would quote the secret, and would pass for an outage.
    if (token === undefined)
      throw new TypeError('The token has a space or another stray character in it. Copy it again.');
    if (!this.#options.fetch && /^https?:\/\/[^/]*@/i.test(this.url))
      throw new TypeError("Take the user name and password out of the server's address.");
    return token ? `Bearer ${token}` : undefined;
  }
}
