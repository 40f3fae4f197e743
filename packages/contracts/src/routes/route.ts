import { z } from 'zod';
import { storable } from '../input/input.ts';

export type Access =
  | 'public'
  /** Any credential at all. */
  | 'anyone'
  | 'agent'
  /** An agent. On an open embedded server, a local request needs no token. */
  | 'emitter'
  /** An agent, or a reader of every fleet. */
  | 'listener'
  /** A viewer or an admin. */
  | 'reader'
  /** A reader of every fleet. */
  | 'full-reader'
  /** Someone with that role in some fleet. The handler's grant holds only the fleets where they have it. */
  | 'responder'
  | 'fleet-admin'
  /** A responder in every fleet. */
  | 'full-responder'
  | 'admin';

export interface ResponseDeclaration {
  description: string;
  schema?: z.ZodType;
  /** Set this if the response is not JSON. */
  contentType?: string;
}

/**
 * A route's declaration. Validation, handler and client types, authorisation and OpenAPI are derived from it.
 */
export interface Route {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS';
  path: string;
  access: Access;
  summary: string;
  description?: string;
  /**
   * Marks a route that grants access, sends data out or silences cards. It refuses a query parameter that it does
   * not know, and any field of a body if it takes none. Declare its body with `strictFields`.
   */
  strict?: boolean;
  params?: z.ZodRawShape;
  query?: z.ZodRawShape;
  /** Request headers, keyed by their names in lower case. */
  headers?: z.ZodRawShape;
  body?: z.ZodType;
  /** Set this if the body is plain text and not JSON. */
  bodyIs?: 'text';
  maxBodyBytes?: number;
  responses: Record<number, ResponseDeclaration>;
  /** What each problem means on this route, beyond those that any route can give. */
  problems?: Record<number, string>;
  /**
   * Marks a GET that has a side effect. It does not accept the cookie, because any link or image would send
   * it.
   */
  unsafe?: boolean;
}

export function route<const Declared extends Route>(declared: Declared): Declared {
  return declared;
}

/** A path parameter. Every value is valid, so that one which matches nothing gives a 404 and not a 422. */
export const Segment = z.string().overwrite(storable);
