import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { EventSignal } from '@agent-center/client';
import { UserError } from '@agent-center/runtime/user-error';
import { warn } from '../common/output.ts';
import { actAs, chooseTarget, type TargetOptions } from '../profiles/index.ts';
import { startFailure } from '../wrap/unrunnable.ts';

export interface ReceiveOptions extends TargetOptions {
  channel?: string[];
  lease: number;
  once?: boolean;
}

export async function receive(
  key: string,
  [program = '', ...args]: string[],
  options: ReceiveOptions,
): Promise<void> {
  const stopping = new AbortController();
  // The first signal lets the current event finish. A second one ends the process.
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.once(signal, () => stopping.abort());

  async function handle(event: EventSignal): Promise<void> {
    const child = spawn(program, args, { stdio: ['pipe', 'inherit', 'inherit'] });
    // The command may exit without reading its input, which is no error.
    child.stdin.on('error', () => undefined).end(`${JSON.stringify(event)}\n`);
    const [code, signal] = (await once(child, 'exit').catch((error: NodeJS.ErrnoException) => {
      stopping.abort(new UserError(`${startFailure(program, error).ending}.`));
      throw new Error(`${event.id} will come again.`);
    })) as [number | null, string | null];
    if (code !== 0)
      throw new Error(`${program} ended with ${code ?? signal}, so ${event.id} will come again.`);
    if (options.once) stopping.abort();
  }

  const onError = (error: unknown): void => warn((error as Error).message);
  const receiveOptions = { signal: stopping.signal, leaseSeconds: Math.ceil(options.lease / 1000), onError };
  await actAs(chooseTarget(options), 'agent', (client) =>
    client.channel(...(options.channel ?? [])).on(key, handle, receiveOptions),
  );
  if (stopping.signal.reason instanceof UserError) throw stopping.signal.reason;
}
