import type { ProblemDocument } from '@agent-center/contracts';
import { ProblemError, UnreachableError } from './errors.ts';
import type { CallOptions, InputArguments, Operation, Output } from './operations.ts';

export interface ClientOptions {
  /** With its base path, if it has one. */
  url: string;
  /** A function is called for each request. */
  token?: string | (() => string | Promise<string>);
  /** Sent with every call. */
  headers?: Record<string, string>;
  /** For each call that brings no signal of its own. 30 seconds unless set. */
  timeoutMs?: number;
}

interface AnyInput extends CallOptions {
  params?: Record<string, string>;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
}

function given(values: Record<string, string | number | boolean | undefined>): [string, string][] {
  return Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
}

/** Calls any route, typed from its declaration. Works in Node and in a browser. */
export class Client {
  readonly url: string;

  constructor(private readonly options: ClientOptions) {
    this.url = options.url.replace(/\/+$/, '');
  }

  /** Throws a `ProblemError` or an `UnreachableError`. */
  async call<Op extends Operation>(operation: Op, ...[input]: InputArguments<Op>): Promise<Output<Op>> {
    const { params = {}, query = {}, body, headers, signal } = (input ?? {}) as AnyInput;
    const [method, template] = operation.split(' ') as [string, string];
    const path = template.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name] ?? ''));
    const search = new URLSearchParams(given(query)).toString();
    const token = typeof this.options.token === 'function' ? await this.options.token() : this.options.token;
    const request = {
      method,
      signal: signal ?? AbortSignal.timeout(this.options.timeoutMs ?? 30_000),
      body: body === undefined ? undefined : JSON.stringify(body),
      headers: given({
        authorization: token && `Bearer ${token}`,
        'content-type': body === undefined ? undefined : 'application/json',
        ...this.options.headers,
        ...headers,
      }),
    };

    try {
      return (await this.#read(
        await fetch(`${this.url}${path}${search && `?${search}`}`, request),
      )) as Output<Op>;
    } catch (error) {
      if (error instanceof ProblemError || error instanceof UnreachableError || signal?.aborted) throw error;
      const { cause, message } = error as Error & { cause?: { code?: string; message?: string } };
      throw new UnreachableError(this.url, cause?.code ?? cause?.message ?? message, error);
    }
  }

  async #read(response: Response): Promise<{ status: number; headers: Headers; body: unknown }> {
    const { status, headers } = response;
    const type = headers.get('content-type') ?? '';
    const text = await response.text();
    if (type.startsWith('application/problem+json'))
      throw new ProblemError(JSON.parse(text) as ProblemDocument, headers);
    if (status >= 400 || type.startsWith('text/html'))
      throw new UnreachableError(this.url, `something else answered ${status}`);
    return {
      status,
      headers,
      body: type.startsWith('application/json') ? JSON.parse(text) : text || undefined,
    };
  }
}
