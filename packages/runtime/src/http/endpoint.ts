import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { check, fields, MAX_POST_BYTES, type Route, strictFields } from '@agent-center/contracts';
import type { Request } from 'express';
import { z } from 'zod';
import { jsonReader, textReader } from './body.ts';
import { reportIgnoredQuery, withWarnings } from './ignored-query.ts';
import { invalid } from './problem.ts';
import { requestIdOf } from './request.ts';

/** A route and the code that serves it. */
export interface Endpoint {
  route: Route;
  serve: (req: Request, res: ServerResponse) => Promise<void>;
  /**
   * A hot endpoint bypasses Express when the URL is exactly its path. Its handler therefore cannot use what
   * Express adds to a request, such as `req.query` or `req.ip`.
   */
  hot?: boolean;
}

/** Authenticates and authorises a request. Returns the caller, or throws a problem. */
export type Guard<Caller = unknown> = (req: Request, route: Route) => Caller | Promise<Caller>;

type Parsed<Shape> = Shape extends z.ZodRawShape ? z.output<z.ZodObject<Shape>> : undefined;
type ParsedBody<R> = R extends { body: z.ZodType<infer Body> } ? Body : undefined;

export interface Call<R extends Route, Caller> {
  caller: Caller;
  params: Parsed<R['params']>;
  query: Parsed<R['query']>;
  headers: Parsed<R['headers']>;
  body: ParsedBody<R>;
  /** The body as it was sent, before validation applied defaults and dropped unknown fields. */
  sent: unknown;
  requestId: string;
  req: Request;
  res: ServerResponse;
}

export type Reply<R extends Route> = {
  [Status in keyof R['responses']]: {
    status: Status;
    headers?: OutgoingHttpHeaders;
  } & (R['responses'][Status] extends {
    schema: infer Schema;
  }
    ? { body: z.output<Schema> }
    : { body?: undefined });
}[keyof R['responses']];

/** What a handler returns when it writes the response itself. */
export const RESPONDED = 'responded' as const;

type HandlerResult<R extends Route> = Reply<R> | typeof RESPONDED;

export type Implement<Guards extends Record<string, Guard>> = <
  R extends Route & { access: keyof Guards },
  const Result extends HandlerResult<R>,
>(
  route: R,
  handle: (call: Call<R, Awaited<ReturnType<Guards[R['access']]>>>) => Result | Promise<Result>,
) => Endpoint;

const NoBody = z.strictObject({}, 'This route takes no body. Send what it takes in the query.').nullish();

type InputSchemas = Record<'params' | 'query' | 'headers' | 'body', z.ZodType | undefined>;

function compileInputSchemas({ method, params, query, headers, body, strict }: Route): InputSchemas {
  return {
    params: params && z.object(params),
    query: strict
      ? strictFields(query ?? {}, { neverBlank: method === 'GET' ? ['fleet'] : ['fleet', 'since', 'until'] })
      : query && z.compile(fields(query)),
    headers: headers && z.compile(fields(headers)),
    body: body ? z.compile(body) : strict ? NoBody : undefined,
  };
}

function parse(schema: z.ZodType | undefined, read: () => unknown): unknown {
  if (!schema) return undefined;
  const checked = check(schema, read());
  if (checked.errors) throw invalid(checked.errors);
  return checked.value;
}

interface AnyReply {
  status: number;
  headers?: OutgoingHttpHeaders;
  body?: unknown;
}

function send(res: ServerResponse, route: Route, { status, headers, body }: AnyReply): void {
  if (body === undefined) return void res.writeHead(status, headers).end();
  const contentType = route.responses[status]?.contentType;
  const text = contentType && typeof body === 'string' ? body : JSON.stringify(body);
  res.writeHead(status, {
    'content-type': `${contentType ?? 'application/json'}; charset=utf-8`,
    'content-length': Buffer.byteLength(text),
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    ...headers,
  });
  res.end(text);
}

/** Binds handlers to declared routes. A route whose access has no guard here does not compile. */
export function implementer<Guards extends Record<string, Guard>>(guards: Guards): Implement<Guards> {
  return (route, handle) => {
    const guard = guards[route.access] as Guard;
    const reader = route.bodyIs === 'text' ? textReader : jsonReader;
    const readBody = (route.body ?? route.strict) ? reader(route.maxBodyBytes ?? MAX_POST_BYTES) : undefined;
    let schemas: InputSchemas | undefined;

    async function serve(req: Request, res: ServerResponse): Promise<void> {
      // The guard runs first, so that the body of an unauthenticated request is never read.
      const caller = await guard(req, route);
      const sent = await readBody?.(req, res);
      // Compiling every route's schemas beforehand would slow the start, and many routes are never called.
      const { params, query, headers, body } = (schemas ??= compileInputSchemas(route));
      const call = {
        caller,
        params: parse(params, () => req.params),
        query: parse(query, () => req.query),
        headers: parse(headers, () => req.headers),
        body: parse(body, () => sent),
        sent,
        requestId: requestIdOf(res),
        req,
        res,
      };
      const warnings = reportIgnoredQuery(req, res, route);
      const reply = (await handle(call as Parameters<typeof handle>[0])) as AnyReply | typeof RESPONDED;
      if (reply === RESPONDED) return;
      send(res, route, warnings ? { ...reply, body: withWarnings(reply.body, warnings) } : reply);
    }
    return { route, serve };
  };
}
