import type { Client, Output as Reply } from '@agent-center/client';
import type { z } from 'zod';

/** Who calls, as ingest knows it. */
export type CallingAgent = Reply<'GET /api/v1/ingest/me'>['body'];

/** The services that a tool calls, with the calling agent's token. */
export interface Upstream {
  agent: CallingAgent;
  ingest: Client;
  api: Client;
}

/** What the bridge's `--domain` chooses by. */
export type Domain = 'notifications' | 'awareness';

export interface ToolResult<Output> {
  /** One sentence for the model. */
  summary: string;
  output: Output;
}

/** Declared once, whichever revision of the protocol serves it. */
export interface Tool<Input extends z.ZodRawShape = z.ZodRawShape, Result = string | ToolResult<object>> {
  name: string;
  domain: Domain;
  title: string;
  description: string;
  /** All four, since hosts assume the worst of any that is missing. */
  annotations: {
    readOnlyHint: boolean;
    destructiveHint: boolean;
    idempotentHint: boolean;
    openWorldHint: boolean;
  };
  /** For any other agent there is no such tool. Every agent has it if this is left out. */
  offeredTo?: (agent: CallingAgent) => boolean;
  input: Input;
  output?: z.ZodObject;
  run(args: z.output<z.ZodObject<Input>>, upstream: Upstream): Promise<Result>;
}

/** A tool with a structured result. */
export function tool<Input extends z.ZodRawShape, Output extends z.ZodObject>(
  declared: Tool<Input, ToolResult<z.output<Output>>> & { output: Output },
): Tool {
  return declared;
}

/** A tool that returns text alone. Some hosts drop the text of a result that also has structure. */
export function textTool<Input extends z.ZodRawShape>(declared: Omit<Tool<Input, string>, 'output'>): Tool {
  return declared;
}
