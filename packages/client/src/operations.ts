import type { Agent, Route, Routes, Sent } from '@agent-center/contracts';
import type { z } from 'zod';

// Only types come from the contracts, so that a client loads no schema library.

/** To `call`, the list of agents is always an array, which programs rely on. `Client.agentPage` gets a page. */
type ListAllAgents = Omit<Routes['listAgents'], 'query' | 'responses'> & {
  responses: { 200: { description: string; schema: z.ZodType<Agent[]> } };
};

type Declared = Routes[Exclude<keyof Routes, 'listAgents'>] | ListAllAgents;
type ByOperation = { [R in Declared as `${R['method']} ${R['path']}`]: R };

/** A method and a path, such as `'POST /api/v1/notifications/:id/read'`. */
export type Operation = keyof ByOperation;

type ParamsOf<R extends Route> = R extends { params: infer Shape }
  ? { params: Record<keyof Shape, string> }
  : unknown;
type QueryOf<R extends Route> = R extends { query: infer Shape extends z.ZodRawShape }
  ? { query?: Partial<Sent<Shape>> }
  : unknown;
type BodyField<Body> = undefined extends Body ? { body?: Body } : { body: Body };
type BodyOf<R extends Route> = R extends { body: infer Schema } ? BodyField<z.input<Schema>> : unknown;

export interface CallOptions {
  headers?: Record<string, string | undefined>;
  signal?: AbortSignal;
}

export type Input<Op extends Operation> = ParamsOf<ByOperation[Op]> &
  QueryOf<ByOperation[Op]> &
  BodyOf<ByOperation[Op]> &
  CallOptions;

/** The input may be left out when nothing in it is required. */
export type InputArguments<Op extends Operation> =
  object extends Input<Op> ? [input?: Input<Op>] : [input: Input<Op>];

type Replies<Responses> = {
  [Status in keyof Responses]: {
    status: Status;
    headers: Headers;
    body: Responses[Status] extends { schema: infer Schema } ? z.output<Schema> : undefined;
  };
}[keyof Responses];

export type Output<Op extends Operation> = Replies<ByOperation[Op]['responses']>;
