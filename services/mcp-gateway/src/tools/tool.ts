import type { Client } from '@agent-center/client';
import type { z } from 'zod';

/** The services that a tool calls, with the calling agent's token. */
export interface Upstream {
  ingest: Client;
  api: Client;
}

export interface ToolResult<Output> {
  /** One sentence for the model. */
  summary: string;
  output: Output;
}

/** Declared once, whichever revision of the protocol serves it. */
export interface Tool<Input extends z.ZodRawShape = z.ZodRawShape, Output extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  description: string;
  /** All four, since hosts assume the worst of any that is missing. */
  annotations: {
    readOnlyHint: boolean;
    destructiveHint: boolean;
    idempotentHint: boolean;
    openWorldHint: boolean;
  };
  input: Input;
  output: Output;
  run(args: z.output<z.ZodObject<Input>>, upstream: Upstream): Promise<ToolResult<z.output<Output>>>;
}

export function tool<Input extends z.ZodRawShape, Output extends z.ZodObject>(
  declared: Tool<Input, Output>,
): Tool {
  return declared;
}
